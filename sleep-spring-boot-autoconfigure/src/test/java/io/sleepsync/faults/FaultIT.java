package io.sleepsync.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sleepsync.testing.Daemon;
import io.sleepsync.testing.TestApp;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/**
 * Hurts two real instances and their database while they are written to and followed. The seed fixes the faults and
 * what each writer draws; the timing is the machine's. docs/operations.md has the long run.
 */
class FaultIT {

    private static final long SEED = Long.getLong("faults.seed", 1);
    private static final int FAULTS = Integer.getInteger("faults.count", Fault.values().length);
    private static final long WRITES = Long.getLong("faults.writes", 10_000);

    /** Later writes to a row would hide that an earlier one was skipped. */
    private static final int FAULTS_BETWEEN_COMPARISONS = 50;

    private final Random random = new Random(SEED);
    private final long began = System.nanoTime();

    @Test
    void everyConsumerEndsWithTheTables() throws Exception {
        Path logs = Daemon.directory("faults");
        say("seed " + SEED + ", logs in " + logs);
        try (Postgres postgres = new Postgres();
                Consumers consumers = new Consumers();
                Cluster cluster = new Cluster(postgres, logs, consumers.receiver.settings());
                Writers writers = new Writers(cluster.instances, cluster.database, random)) {
            startTogether(cluster.instances.get(0), cluster.instances.get(1));
            consumers.replicate(cluster.balancer.url(), TestApp.on(postgres.create("replica")));
            consumers.readDogs(cluster.balancer.url());
            List<Fault> plan = Fault.plan(FAULTS, random);
            for (int done = 0; done < plan.size(); done += FAULTS_BETWEEN_COMPARISONS) {
                writers.resume();
                for (int i = done; i < Math.min(plan.size(), done + FAULTS_BETWEEN_COMPARISONS); i++) {
                    awaitWrites(writers, WRITES * (i + 1) / plan.size());
                    say("fault " + (i + 1) + ": " + plan.get(i));
                    cluster.inflict(plan.get(i), random);
                    if (plan.get(i) == Fault.ROLLING_DEPLOY) {
                        consumers.readCats(cluster.balancer.url());
                    }
                    consumers.ledger.assertClean();
                }
                writers.pause(random);
                int dogs = consumers.awaitEqualTo(cluster.database);
                consumers.ledger.assertAllCommitted(cluster.database);
                say("every consumer equals the tables: " + dogs + " dogs after " + writers.committedRows() + " writes");
            }
            assertThat(consumers.receiver.resyncs())
                    .as("resyncs, which would hide a gap")
                    .isZero();
            report(plan, cluster, consumers);
        }
    }

    /** They race to create our tables. */
    private static void startTogether(Instance first, Instance second) throws Exception {
        FutureTask<Instance> other = new FutureTask<>(() -> {
            second.start();
            return second;
        });
        new Thread(other).start();
        first.start();
        other.get();
    }

    /** Spreads the writes over the run, and has some commit between any two faults. */
    private void awaitWrites(Writers writers, long share) {
        long wanted = Math.max(share, writers.committedRows() + 1);
        await(wanted + " committed writes")
                .pollInterval(Duration.ofMillis(300L + random.nextInt(400)))
                .atMost(Duration.ofMinutes(2))
                .until(() -> writers.committedRows() >= wanted);
    }

    private void report(List<Fault> plan, Cluster cluster, Consumers consumers) {
        for (Fault fault : Fault.values()) {
            say(fault + ": " + Collections.frequency(plan, fault));
        }
        cluster.database
                .queryForList(
                        "select format('%s: %s transactions, %s rows', kind, count(*), sum(row_count))"
                                + " from committed group by kind order by kind",
                        String.class)
                .forEach(this::say);
        say(consumers.ledger.changes() + " changes seen, " + consumers.receiver.repeats() + " messages repeated");
    }

    private void say(String line) {
        System.out.printf(
                "%4d s  %s%n", Duration.ofNanos(System.nanoTime() - began).toSeconds(), line);
    }
}
