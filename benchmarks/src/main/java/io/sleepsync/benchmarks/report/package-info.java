/** Results, their targets, and the table and chart made from them. */
@NullMarked
package io.sleepsync.benchmarks.report;

import org.jspecify.annotations.NullMarked;
