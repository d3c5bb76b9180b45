package io.sleepsync.benchmarks.scenario;

import io.sleepsync.benchmarks.model.Dog;
import io.sleepsync.benchmarks.model.UntrackedDog;
import io.sleepsync.benchmarks.report.Unit;
import io.sleepsync.benchmarks.rig.App;
import io.sleepsync.benchmarks.rig.Bench;
import io.sleepsync.benchmarks.rig.Clock;
import io.sleepsync.benchmarks.rig.CouchDatabase;
import io.sleepsync.benchmarks.rig.Database;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.util.Assert;

/** One app copies another's feed into its own table, beside CouchDB copying a database. Both apps share the heap. */
final class Replication {

    private Replication() {}

    static void run(Bench bench) throws Exception {
        int rows = bench.scaled(1_000_000);
        int couchRows = bench.scaled(20_000);
        App source = bench.app(Backfill.tableOfDogs(bench, rows), Dog.class).start();
        source.drain("/dogs");
        CouchDatabase couchSource = bench.couch().load(couchRows);
        Database copy = bench.postgres();

        double couchBefore = couchRate(bench, couchSource, couchRows);
        double millis = Clock.millis(() -> {
            follow(bench, source, copy);
            awaitRow(copy, rows);
        });
        double couchAfter = couchRate(bench, couchSource, couchRows);
        copy.expectRows("untracked_dog", rows);
        String work = "Replicating " + Bench.count(rows) + " rows from app to app in a 256 MB heap";
        bench.figure(work, Unit.PER_SECOND, Clock.perSecond(rows, millis))
                .beside("CouchDB, " + Bench.count(couchRows) + " of them", Math.max(couchBefore, couchAfter))
                .atLeastTimes(3);

        AtomicLong ids = new AtomicLong(rows);
        double live = bench.rounds(100, 100)
                .median(() -> Clock.millis(() -> {
                    source.transaction(entityManager -> entityManager.persist(Dog.of(ids.incrementAndGet())));
                    awaitRow(copy, ids.get());
                }));
        bench.figure("Write to its commit in the replica", Unit.MILLIS, live).under(50);
    }

    /** Starts an app that copies the source's dogs into the database. */
    static App follow(Bench bench, App source, Database copy) {
        return bench.app(copy, UntrackedDog.class)
                .with(
                        "sleep.replications.dogs.source=" + source.url("/dogs"),
                        "sleep.replications.dogs.target=UntrackedDog")
                .launch();
    }

    static void awaitRow(Database copy, long id) throws Exception {
        Clock.await("row " + id, () -> copy.number("select count(*) from untracked_dog where id = ?", id) == 1);
    }

    private static double couchRate(Bench bench, CouchDatabase source, int rows) throws Exception {
        CouchDatabase target = bench.couch();
        return Clock.perSecond(
                rows, Clock.millis(() -> Assert.state(source.replicateTo(target) == rows, "CouchDB left rows out")));
    }
}
