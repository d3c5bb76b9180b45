package io.sleepsync.benchmarks.report;

import io.sleepsync.benchmarks.report.Result.Bar;
import io.sleepsync.benchmarks.report.Result.Verdict;
import org.jspecify.annotations.Nullable;

/** A measured value on its way into the results. Naming its target, or that it has none, records it. */
public final class Figure {

    private final Recorder recorder;
    private final String work;
    private final Unit unit;
    private final double ours;

    Figure(Recorder recorder, String work, Unit unit, double ours) {
        this.recorder = recorder;
        this.work = work;
        this.unit = unit;
        this.ours = ours;
    }

    public Comparison beside(String peer, double theirs) {
        return new Comparison(peer, theirs);
    }

    public void under(double limit) {
        add("under " + unit.format(limit), verdict(ours < limit));
    }

    public void atLeast(double limit) {
        add("at least " + unit.format(limit), verdict(ours >= limit));
    }

    public void noTarget() {
        add("", Verdict.NONE);
    }

    private void add(String target, Verdict verdict) {
        recorder.add(work, unit.format(ours), "", "", target, verdict, null);
    }

    private static Verdict verdict(boolean met) {
        return met ? Verdict.MET : Verdict.MISSED;
    }

    /** The figure beside a peer's. Targets are multiples of the peer's figure. */
    public final class Comparison {

        private final String peer;
        private final double theirs;

        private Comparison(String peer, double theirs) {
            this.peer = peer;
            this.theirs = theirs;
        }

        public void atMostTimes(double factor) {
            compare("at most " + times(factor), verdict(ours <= factor * theirs), bar(theirs, ours, 1 / factor));
        }

        public void atLeastTimes(double factor) {
            compare("at least " + times(factor), verdict(ours >= factor * theirs), bar(ours, theirs, factor));
        }

        public void noTarget() {
            compare("", Verdict.NONE, null);
        }

        /** An added time can come out at zero or below, where a ratio says nothing. */
        private boolean hasRatio() {
            return ours > 0 && theirs > 0;
        }

        private @Nullable Bar bar(double dividend, double divisor, double wanted) {
            return hasRatio() ? new Bar(peer, dividend / divisor, wanted) : null;
        }

        private void compare(String target, Verdict verdict, @Nullable Bar bar) {
            String ratio = hasRatio() ? times(ours / theirs) : "";
            recorder.add(work, unit.format(ours), peer + ": " + unit.format(theirs), ratio, target, verdict, bar);
        }

        private static String times(double factor) {
            return Unit.threeDigits(factor) + "x";
        }
    }
}
