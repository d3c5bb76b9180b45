package io.sleepsync.benchmarks.scenario;

import io.sleepsync.benchmarks.model.Dog;
import io.sleepsync.benchmarks.model.HistoryDog;
import io.sleepsync.benchmarks.report.Figure;
import io.sleepsync.benchmarks.report.Unit;
import io.sleepsync.benchmarks.rig.App;
import io.sleepsync.benchmarks.rig.Bench;
import io.sleepsync.benchmarks.rig.Http;
import io.sleepsync.benchmarks.rig.Writer;

/** Bytes on disk for each row that was inserted once, indexes included. */
final class Storage {

    private Storage() {}

    static void run(Bench bench) throws Exception {
        int rows = bench.scaled(20_000);
        App sleep = bench.app(bench.postgres(), HistoryDog.class).start();
        new Writer(sleep, HistoryDog::of).load(rows);
        sleep.drain("/history-dogs");
        App envers = bench.app(bench.postgres(), Dog.class).startWithEnvers();
        new Writer(envers, Dog::of).load(rows);
        double couch =
                Http.json(bench.couch().load(rows).url("")).at("/sizes/file").asDouble() / rows;

        Figure changelog = bench.figure("Changelog, per row", Unit.BYTES, bytes(sleep, "sleep_change", rows));
        changelog.beside("the app's table", bytes(sleep, "history_dog", rows)).noTarget();
        changelog.beside("CouchDB", couch).noTarget();
        bench.figure("Journal, per insert", Unit.BYTES, bytes(sleep, "sleep_journal", rows))
                .beside("Envers", bytes(envers, "dog_aud", rows))
                .noTarget();
    }

    private static double bytes(App app, String table, int rows) {
        app.database().expectRows(table, rows);
        return (double) app.database().number("select pg_total_relation_size(?::regclass)", table) / rows;
    }
}
