package io.sleepsync.benchmarks.report;

import org.jspecify.annotations.Nullable;

/**
 * One line of the table.
 *
 * @param run when the run began, which tells a scenario's latest results from its earlier ones
 * @param ratio our figure divided by the peer's
 * @param bar what the chart draws; null if the line is not in the chart
 */
record Result(
        String run,
        String scenario,
        String work,
        String ours,
        String peer,
        String ratio,
        String target,
        Verdict verdict,
        @Nullable Bar bar) {

    enum Verdict {
        NONE(""),
        MET("met"),
        MISSED("**missed**"),
        FAILED("**failed**");

        final String text;

        Verdict(String text) {
            this.text = text;
        }
    }

    /** How many times better than the peer we are, and are meant to be. */
    record Bar(String peer, double timesBetter, double wanted) {}

    String markdown() {
        return "| " + String.join(" | ", "`" + scenario + "`", work, ours, peer, ratio, target, verdict.text) + " |";
    }
}
