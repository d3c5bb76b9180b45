package io.sleepsync.benchmarks.rig;

import java.util.ArrayList;
import java.util.List;

/** One contender's measurements, round by round. */
public final class Samples {

    private final List<Double> values = new ArrayList<>();

    public void add(double value) {
        values.add(value);
    }

    public double median() {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    /** The median of each round's excess over the base's same round. Rounds are paired from the last one back. */
    public double percentOver(Samples base) {
        Samples excess = new Samples();
        for (int back = 1; back <= base.values.size(); back++) {
            excess.add(100 * (values.get(values.size() - back) / base.values.get(base.values.size() - back) - 1));
        }
        return excess.median();
    }
}
