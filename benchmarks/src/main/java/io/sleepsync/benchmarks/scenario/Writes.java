package io.sleepsync.benchmarks.scenario;

import io.sleepsync.benchmarks.model.Dog;
import io.sleepsync.benchmarks.report.Figure;
import io.sleepsync.benchmarks.report.Unit;
import io.sleepsync.benchmarks.rig.App;
import io.sleepsync.benchmarks.rig.Bench;
import io.sleepsync.benchmarks.rig.Clock;
import io.sleepsync.benchmarks.rig.Rounds;
import io.sleepsync.benchmarks.rig.Samples;
import io.sleepsync.benchmarks.rig.SleepTables;
import io.sleepsync.benchmarks.rig.Writer;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** The time that tracking adds to plain JPA's writes, beside what Envers adds. */
final class Writes {

    private static final int THREADS = 4;

    private final Bench bench;
    private final Load plain;
    private final Load envers;
    private final Load sleep;

    Writes(Bench bench) throws Exception {
        this.bench = bench;
        plain = new Load(bench.app(bench.postgres(), Dog.class).startPlain());
        envers = new Load(bench.app(bench.postgres(), Dog.class).startWithEnvers());
        sleep = new Load(bench.app(bench.postgres(), Dog.class).start());
    }

    void run() throws Exception {
        int rows = bench.scaled(1000);
        // Bulk goes first: it warms up most of the code for the least time, and gives the updates their rows.
        compare(Bench.count(rows) + " inserts", bench.rounds(12, 11), THREADS * 2, 1, load -> load.writer.insert(rows));
        compare("Single insert", bench.rounds(7, 9), rows, 0.75, load -> load.writer.insert(1));
        compare("Single update", bench.rounds(5, 9), rows, 0.75, Load::updateNext);
        sleep.app.database().expectRows("sleep_change", sleep.writer.inserted());
    }

    private void compare(String work, Rounds rounds, int runs, double drainedTarget, Consumer<Load> transaction)
            throws Exception {
        Samples whilePublishing = new Samples();
        List<Samples> times = rounds.of(
                () -> plain.millis(runs, transaction),
                () -> envers.millis(runs, transaction),
                () -> {
                    double millis = SleepTables.whilePublisherIsHeld(
                            sleep.app.database(), () -> sleep.millis(runs, transaction));
                    sleep.app.drain("/dogs");
                    return millis;
                },
                () -> Clock.millis(() -> {
                    whilePublishing.add(sleep.millis(runs, transaction));
                    sleep.app.drain("/dogs");
                }));
        added(work + ", time added by capture", times.get(2), times).atMostTimes(0.5);
        added(work + ", time added while the publisher shares the cores", whilePublishing, times)
                .noTarget();
        added(work + ", time added until the feed is drained", times.get(3), times)
                .atMostTimes(drainedTarget);
        bench.figure(work + ", transactions until the feed is drained", Unit.PER_SECOND, rate(runs, times.get(3)))
                .beside("plain JPA", rate(runs, times.get(0)))
                .noTarget();
    }

    private Figure.Comparison added(String work, Samples ours, List<Samples> times) {
        return bench.figure(work, Unit.PERCENT_ADDED, ours.percentOver(times.get(0)))
                .beside("Envers", times.get(1).percentOver(times.get(0)));
    }

    private static double rate(int runs, Samples millis) {
        return Clock.perSecond(runs, millis.median());
    }

    /** The same work for each app. */
    private static final class Load {

        final App app;
        final Writer writer;
        private final AtomicLong updates = new AtomicLong();

        Load(App app) {
            this.app = app;
            this.writer = new Writer(app, Dog::of);
        }

        double millis(int runs, Consumer<Load> transaction) throws Exception {
            return Writer.inParallel(THREADS, runs, () -> transaction.accept(this));
        }

        /** Takes the rows in turn, so that no two updates are merged into one change. */
        void updateNext() {
            long id = 1 + updates.getAndIncrement() % writer.inserted();
            app.transaction(entityManager -> entityManager.find(Dog.class, id).age++);
        }
    }
}
