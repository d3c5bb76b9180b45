/** The apps, peers, clients and clocks that scenarios are made of. */
@NullMarked
package io.sleepsync.benchmarks.rig;

import org.jspecify.annotations.NullMarked;
