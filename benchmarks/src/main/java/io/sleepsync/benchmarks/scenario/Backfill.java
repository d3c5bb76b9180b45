package io.sleepsync.benchmarks.scenario;

import io.sleepsync.benchmarks.model.Dog;
import io.sleepsync.benchmarks.report.Unit;
import io.sleepsync.benchmarks.rig.App;
import io.sleepsync.benchmarks.rig.Bench;
import io.sleepsync.benchmarks.rig.Clock;
import io.sleepsync.benchmarks.rig.Database;
import io.sleepsync.benchmarks.rig.Http;
import io.sleepsync.benchmarks.rig.SleepTables;
import io.sleepsync.benchmarks.rig.Waiters;
import java.lang.management.ManagementFactory;
import java.util.Random;
import org.springframework.jdbc.core.JdbcTemplate;

/** The starter meets a large table: backfill, a scan that finds nothing, memory, and triggers. */
final class Backfill {

    private Backfill() {}

    static void run(Bench bench) throws Exception {
        int few = bench.scaled(100_000);
        int many = bench.scaled(1_000_000);
        String table = Bench.count(many) + " rows";
        Filled small = fill(bench, few);
        small.app.close();
        Filled large = fill(bench, many);
        bench.figure("Backfill of " + table + " in a 256 MB heap, start-up included", Unit.SECONDS, large.millis / 1000)
                .under(30);
        bench.figure("Live heap while backfilling and serving " + table, Unit.MEGABYTES, large.megabytes)
                .beside(Bench.count(few) + " rows", small.megabytes)
                .atMostTimes(1.25);

        App app = large.app;
        Database database = app.database();
        long scans = SleepTables.scansDone(database);
        double scan = Clock.millis(() -> {
            app.feed(Dog.class).scan();
            Clock.await("the scan", () -> SleepTables.scansDone(database) > scans);
        });
        bench.figure("An unpaced scan of " + table + " that finds nothing", Unit.SECONDS, scan / 1000)
                .under(10);

        String update = "Native update to a waiting client, with triggers on " + table;
        bench.figure(
                        update + ", by the app",
                        Unit.MILLIS,
                        updateLatency(bench, app, app.bean(JdbcTemplate.class), many))
                .under(20);
        bench.figure(update + ", by another program", Unit.MILLIS, updateLatency(bench, app, database.jdbc(), many))
                .under(20);
    }

    private record Filled(App app, double millis, double megabytes) {}

    private static Filled fill(Bench bench, int rows) throws Exception {
        Database database = tableOfDogs(bench, rows);
        long start = System.nanoTime();
        App app = bench.app(database, Dog.class)
                .with("sleep.capture.triggers=true")
                .launch();
        Clock.await("half of the backfill", () -> SleepTables.head(database) >= rows / 2);
        double halfway = liveMegabytes();
        SleepTables.awaitScans(database);
        app.drain("/dogs");
        double millis = Clock.millisSince(start);
        Http.readFeed(app.url("/dogs/_changes?include_docs=true"), rows);
        return new Filled(app, millis, Math.max(halfway, liveMegabytes()));
    }

    /** A database whose rows were there before the starter. */
    static Database tableOfDogs(Bench bench, int rows) {
        Database database = bench.postgres();
        bench.app(database, Dog.class).startPlain().close();
        database.jdbc().update(Dog.INSERT_SERIES, 1, rows);
        database.jdbc().execute("vacuum analyze dog");
        return database;
    }

    private static double liveMegabytes() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1e6;
    }

    private static double updateLatency(Bench bench, App app, JdbcTemplate jdbc, int rows) throws Exception {
        Random random = new Random(1);
        try (Waiters client = new Waiters(app.url("/dogs/_changes"), Waiters.Mode.CONTINUOUS, 1)) {
            return bench.rounds(30, 50).median(() -> {
                long id = 1 + random.nextLong(rows);
                // Back to back, every write would meet a poll at the same point of its period.
                Thread.sleep(random.nextInt(20));
                return client.millisUntilAllSee(id, () -> jdbc.update("update dog set age = age + 1 where id = ?", id));
            });
        }
    }
}
