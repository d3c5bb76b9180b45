/** The entities of the measured apps. */
package io.sleepsync.benchmarks.model;
