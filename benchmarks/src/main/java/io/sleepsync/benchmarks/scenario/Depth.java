package io.sleepsync.benchmarks.scenario;

import io.sleepsync.benchmarks.model.Dog;
import io.sleepsync.benchmarks.report.Unit;
import io.sleepsync.benchmarks.rig.App;
import io.sleepsync.benchmarks.rig.Bench;
import io.sleepsync.benchmarks.rig.Http;
import io.sleepsync.benchmarks.rig.Samples;
import io.sleepsync.benchmarks.rig.SleepTables;
import io.sleepsync.benchmarks.rig.Writer;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Requests to a very long feed, beside the same requests to a short one. */
final class Depth {

    private static final int PAGE = 100;

    private Depth() {}

    static void run(Bench bench) throws Exception {
        int live = Math.max(2 * PAGE, bench.scaled(10_000));
        int total = Math.max(2 * live, bench.scaled(10_000_000));
        App shallow = filled(bench, live);
        App deep = filled(bench, live);
        SleepTables.appendTombstones(deep.database(), total - live);
        for (App app : List.of(shallow, deep)) {
            app.database().jdbc().execute("vacuum analyze sleep_change");
        }

        Random random = new Random(1);
        String page = "limit=" + PAGE + "&since=";
        Map<String, Request> requests = new LinkedHashMap<>();
        requests.put(
                "A page of 100 documents",
                (app, head) -> read(app, "include_docs=true&" + page + random.nextInt(live - PAGE), PAGE));
        requests.put(
                "A page of 100 rows from anywhere",
                (app, head) -> read(app, page + random.nextLong(head - PAGE), PAGE));
        requests.put("An empty poll", (app, head) -> read(app, "since=" + head, 0));

        long shallowHead = SleepTables.head(shallow.database());
        long deepHead = SleepTables.head(deep.database());
        for (Map.Entry<String, Request> entry : requests.entrySet()) {
            Request request = entry.getValue();
            List<Samples> times = bench.rounds(500, 500)
                    .of(() -> request.millis(deep, deepHead), () -> request.millis(shallow, shallowHead));
            bench.figure(
                            entry.getKey() + " at " + Bench.count(total) + " rows",
                            Unit.MILLIS,
                            times.get(0).median())
                    .beside(Bench.count(live) + " rows", times.get(1).median())
                    .atMostTimes(1.5);
        }
    }

    private static App filled(Bench bench, int rows) throws Exception {
        App app = bench.app(bench.postgres(), Dog.class)
                .with("sleep.scan.interval=1h")
                .start();
        new Writer(app, Dog::of).load(rows);
        app.drain("/dogs");
        return app;
    }

    private static double read(App app, String query, int rows) throws IOException {
        return Http.readFeed(app.url("/dogs/_changes?" + query), rows);
    }

    private interface Request {
        double millis(App app, long head) throws IOException;
    }
}
