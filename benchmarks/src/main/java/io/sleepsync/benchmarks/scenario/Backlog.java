package io.sleepsync.benchmarks.scenario;

import io.sleepsync.benchmarks.model.Dog;
import io.sleepsync.benchmarks.report.Figure;
import io.sleepsync.benchmarks.report.Unit;
import io.sleepsync.benchmarks.rig.App;
import io.sleepsync.benchmarks.rig.Bench;
import io.sleepsync.benchmarks.rig.Clock;
import io.sleepsync.benchmarks.rig.Database;
import io.sleepsync.benchmarks.rig.Debezium;
import io.sleepsync.benchmarks.rig.Samples;
import io.sleepsync.benchmarks.rig.SleepTables;
import io.sleepsync.benchmarks.rig.Writer;
import java.util.List;

/** How fast committed rows become JSON changes. */
final class Backlog {

    private Backlog() {}

    static void run(Bench bench) throws Exception {
        int rows = bench.scaled(80_000);
        App sleep = bench.app(bench.postgres(), Dog.class).start();
        Writer writer = new Writer(sleep, Dog::of);
        Database watched = bench.postgres();
        bench.app(watched, Dog.class).startPlain().close();

        // Debezium's code runs twice in the warm-up round, so ours gets a second turn too.
        publish(sleep, writer, rows);
        List<Samples> times = bench.rounds(1, 5)
                .of(
                        () -> publish(sleep, writer, rows),
                        () -> debezium(watched, Debezium.Tuning.DEFAULT, rows),
                        () -> debezium(watched, Debezium.Tuning.TUNED, rows));
        sleep.database().expectRows("sleep_change", writer.inserted());

        Figure ours = bench.figure(
                "Publishing a backlog of " + Bench.count(rows) + " rows",
                Unit.PER_SECOND,
                Clock.perSecond(rows, times.get(0).median()));
        ours.beside(
                        Debezium.Tuning.DEFAULT.title,
                        Clock.perSecond(rows, times.get(1).median()))
                .noTarget();
        ours.beside(
                        Debezium.Tuning.TUNED.title,
                        Clock.perSecond(rows, times.get(2).median()))
                .atLeastTimes(1);
    }

    private static double publish(App sleep, Writer writer, int rows) throws Exception {
        SleepTables.whilePublisherIsHeld(sleep.database(), () -> writer.load(rows));
        return Clock.millis(() -> sleep.drain("/dogs"));
    }

    /** An engine runs only in its own turn, since even an idle one has all of the server's WAL decoded. */
    private static double debezium(Database database, Debezium.Tuning tuning, int rows) throws Exception {
        try (Debezium debezium = new Debezium(database, tuning)) {
            database.jdbc().execute("begin");
            database.jdbc().update(Dog.INSERT_SERIES, 1, rows);
            return debezium.arrivals().millisUntil(rows, () -> database.jdbc().execute("commit"));
        }
    }
}
