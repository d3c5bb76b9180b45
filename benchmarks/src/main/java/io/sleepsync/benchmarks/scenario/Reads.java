package io.sleepsync.benchmarks.scenario;

import io.sleepsync.benchmarks.model.Dog;
import io.sleepsync.benchmarks.report.Unit;
import io.sleepsync.benchmarks.rig.App;
import io.sleepsync.benchmarks.rig.Bench;
import io.sleepsync.benchmarks.rig.Clock;
import io.sleepsync.benchmarks.rig.CouchDatabase;
import io.sleepsync.benchmarks.rig.Http;
import io.sleepsync.benchmarks.rig.Samples;
import io.sleepsync.benchmarks.rig.Writer;
import java.util.List;

/** One request for a whole feed, beside the same request to CouchDB. */
final class Reads {

    private Reads() {}

    static void run(Bench bench) throws Exception {
        int rows = bench.scaled(100_000);
        App sleep = bench.app(bench.postgres(), Dog.class).start();
        new Writer(sleep, Dog::of).load(rows);
        sleep.drain("/dogs");
        sleep.database().jdbc().execute("vacuum analyze");
        CouchDatabase couch = bench.couch().load(rows);

        for (boolean documents : List.of(false, true)) {
            String query = "/_changes?include_docs=" + documents;
            // The JVM needs several reads to compile its code. Erlang needs none, and its files are in the page cache.
            bench.rounds(8, 1).median(() -> Http.readFeed(sleep.url("/dogs" + query), rows));
            Http.readFeed(couch.url(query + "&limit=" + rows / 20), rows / 20);
            List<Samples> times = bench.rounds(0, documents ? 2 : 3)
                    .of(
                            () -> Http.readFeed(sleep.url("/dogs" + query), rows),
                            () -> Http.readFeed(couch.url(query), rows));
            String work =
                    "Reading " + Bench.count(rows) + " changes " + (documents ? "with" : "without") + " documents";
            bench.figure(
                            work,
                            Unit.PER_SECOND,
                            Clock.perSecond(rows, times.get(0).median()))
                    .beside("CouchDB", Clock.perSecond(rows, times.get(1).median()))
                    .atLeastTimes(documents ? 50 : 10);
        }
    }
}
