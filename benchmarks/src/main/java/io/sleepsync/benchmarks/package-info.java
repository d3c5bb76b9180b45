/** The command line, which runs each scenario in a JVM of its own. */
@NullMarked
package io.sleepsync.benchmarks;

import org.jspecify.annotations.NullMarked;
