package io.sleepsync.benchmarks.scenario;

import io.sleepsync.benchmarks.rig.Bench;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** All that can be measured, in the order of a full run. */
public enum Scenario {
    WRITES,
    BYSTANDERS,
    BACKLOG,
    READS,
    LATENCY,
    FAN_OUT,
    DEPTH,
    BACKFILL,
    REPLICATION,
    SUBSCRIBERS,
    SPARQL,
    STORAGE,
    CLIENTS,
    WIDE,
    WIDE_H2,
    MANY_FEEDS;

    public void run(Bench bench) throws Exception {
        switch (this) {
            case WRITES -> new Writes(bench).run();
            case BYSTANDERS -> Bystanders.run(bench);
            case BACKLOG -> Backlog.run(bench);
            case READS -> Reads.run(bench);
            case LATENCY -> new Latency(bench).toOne();
            case FAN_OUT -> new Latency(bench).toMany();
            case DEPTH -> Depth.run(bench);
            case BACKFILL -> Backfill.run(bench);
            case REPLICATION -> Replication.run(bench);
            case SUBSCRIBERS -> Subscribers.run(bench);
            case SPARQL -> Sparql.run(bench);
            case STORAGE -> Storage.run(bench);
            case CLIENTS -> Clients.run(bench);
            case WIDE -> new Wide(bench, bench::postgres).run();
            case WIDE_H2 -> new Wide(bench, bench::h2).run();
            case MANY_FEEDS -> ManyFeeds.run(bench);
        }
    }

    public boolean needsCouch() {
        return Set.of(READS, LATENCY, FAN_OUT, REPLICATION, STORAGE, CLIENTS).contains(this);
    }

    public String heap() {
        return this == BACKFILL || this == REPLICATION ? "256m" : "2g";
    }

    public String title() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public static List<String> titles() {
        return Stream.of(values()).map(Scenario::title).toList();
    }

    public static Scenario titled(String title) {
        return Stream.of(values())
                .filter(scenario -> scenario.title().equalsIgnoreCase(title))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(title + " is no scenario and no valid option."));
    }
}
