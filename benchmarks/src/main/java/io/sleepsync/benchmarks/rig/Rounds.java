package io.sleepsync.benchmarks.rig;

import java.util.List;
import java.util.stream.Stream;

/** Lets contenders take turns, so that a slow moment of the machine meets all of them alike. */
public record Rounds(int warmUps, int measured) {

    /** Returns each contender's samples, in the order of the arguments. Every round starts with another contender. */
    public List<Samples> of(Contender... contenders) throws Exception {
        List<Samples> samples =
                Stream.generate(Samples::new).limit(contenders.length).toList();
        for (int round = -warmUps; round < measured; round++) {
            for (int turn = 0; turn < contenders.length; turn++) {
                int next = Math.floorMod(round + turn, contenders.length);
                double sample = contenders[next].measure();
                if (round >= 0) {
                    samples.get(next).add(sample);
                }
            }
        }
        return samples;
    }

    public double median(Contender alone) throws Exception {
        return of(alone).get(0).median();
    }

    /** Does its work once, and returns what it measured. */
    @FunctionalInterface
    public interface Contender {
        double measure() throws Exception;
    }
}
