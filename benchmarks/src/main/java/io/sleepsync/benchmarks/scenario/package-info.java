/** What is measured, one class per scenario. */
@NullMarked
package io.sleepsync.benchmarks.scenario;

import org.jspecify.annotations.NullMarked;
