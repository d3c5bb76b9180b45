package io.sleepsync.sparql;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.jena.graph.Node;
import org.apache.jena.sparql.engine.binding.Binding;

/** The time and memory that working out one update request may take. */
final class Budget {

    private static final int CHARACTERS_PER_TRIPLE = 500;

    private final int maxTriples;
    private final long deadline;

    Budget(int maxTriples, Duration timeout) {
        this.maxTriples = maxTriples;
        this.deadline = System.nanoTime() + timeout.toNanos();
    }

    int maxTriples() {
        return maxTriples;
    }

    long maxCharacters() {
        return (long) maxTriples * CHARACTERS_PER_TRIPLE;
    }

    long millisLeft() {
        long left = (deadline - System.nanoTime()) / 1_000_000;
        if (left <= 0) {
            throw outOfTime();
        }
        return left;
    }

    static Refusal outOfTime() {
        return new Refusal(
                503,
                "timeout",
                "Working out the update's differences took longer than sleep.sparql.timeout. Send its operations in"
                        + " separate requests, or raise the limit. Nothing was written.");
    }

    /** Starts a count of its own, from 0. */
    Tally tally() {
        return new Tally();
    }

    /** Counts triples or solutions that are held in memory, and refuses the request when they are too many. */
    final class Tally {

        private long count;

        void add(Binding solution) {
            List<Node> terms = new ArrayList<>();
            solution.forEach((variable, term) -> terms.add(term));
            add(terms);
        }

        void add(List<Node> terms) {
            long characters = 0;
            for (Node term : terms) {
                characters += Terms.length(term);
            }
            count += 1 + characters / CHARACTERS_PER_TRIPLE;
            if (count > maxTriples) {
                throw new Refusal(
                        413,
                        "too_large",
                        "The update reads or writes more than " + maxTriples + " triples, where a long one counts once"
                                + " for every " + CHARACTERS_PER_TRIPLE + " characters. Split it, or raise"
                                + " sleep.sparql.max-triples. Nothing was written.");
            }
            millisLeft();
        }
    }
}
