package io.sleepsync.benchmarks.scenario;

import io.sleepsync.benchmarks.model.Dog;
import io.sleepsync.benchmarks.model.DogController;
import io.sleepsync.benchmarks.report.Figure;
import io.sleepsync.benchmarks.report.Unit;
import io.sleepsync.benchmarks.rig.App;
import io.sleepsync.benchmarks.rig.Bench;
import io.sleepsync.benchmarks.rig.CouchDatabase;
import io.sleepsync.benchmarks.rig.Database;
import io.sleepsync.benchmarks.rig.Debezium;
import io.sleepsync.benchmarks.rig.Http;
import io.sleepsync.benchmarks.rig.Rounds;
import io.sleepsync.benchmarks.rig.Samples;
import io.sleepsync.benchmarks.rig.Waiters;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;

/** From the start of a write over HTTP until waiting clients have the change. */
final class Latency {

    private final Bench bench;
    private final App sleep;
    private final CouchDatabase couch;
    private long lastId;

    Latency(Bench bench) throws Exception {
        this.bench = bench;
        sleep = bench.app(bench.postgres(), Dog.class, DogController.class).start();
        couch = bench.couch();
    }

    void toOne() throws Exception {
        String work = "Write to one waiting client, ";
        // The JVM compiles a request's code fully only after thousands of them. Erlang needs no such start.
        try (Waiters waiters = new Waiters(sleep.url("/dogs/_changes"), Waiters.Mode.CONTINUOUS, 1)) {
            bench.rounds(9000, 1).median(() -> write(waiters, sleep.url("/dogs")));
        }
        List<Samples> continuous = compare(Waiters.Mode.CONTINUOUS, 1, bench.rounds(300, 300));
        Figure ours = figure(work + "continuous", continuous);
        ours.beside("CouchDB", continuous.get(1).median()).atMostTimes(1.5);
        List<Samples> longpoll = compare(Waiters.Mode.LONGPOLL, 1, bench.rounds(300, 200));
        figure(work + "longpoll", longpoll)
                .beside("CouchDB", longpoll.get(1).median())
                .atMostTimes(1.5);

        Database watched = bench.postgres();
        bench.app(watched, Dog.class).startPlain().close();
        ours.beside(Debezium.Tuning.TUNED.title, debezium(watched, Debezium.Tuning.TUNED, bench.rounds(200, 100)))
                .noTarget();
        ours.beside(Debezium.Tuning.DEFAULT.title, debezium(watched, Debezium.Tuning.DEFAULT, bench.rounds(0, 7)))
                .noTarget();
    }

    void toMany() throws Exception {
        int clients = bench.scaled(1000);
        for (Waiters.Mode mode : Waiters.Mode.values()) {
            // The JVM needs many requests to compile its code, and each of CouchDB's rounds takes most of a second.
            try (Waiters waiters = new Waiters(sleep.url("/dogs/_changes"), mode, bench.scaled(50))) {
                bench.rounds(mode == Waiters.Mode.LONGPOLL ? 100 : 500, 1)
                        .median(() -> write(waiters, sleep.url("/dogs")));
            }
            try (Waiters waiters = new Waiters(sleep.url("/dogs/_changes"), mode, clients)) {
                bench.rounds(12, 1).median(() -> write(waiters, sleep.url("/dogs")));
            }
            List<Samples> times = compare(mode, clients, bench.rounds(1, mode == Waiters.Mode.LONGPOLL ? 5 : 9));
            figure("Write to the last of " + Bench.count(clients) + " waiting clients, " + mode.parameter(), times)
                    .beside("CouchDB", times.get(1).median())
                    .atMostTimes(0.1);
        }
    }

    private Figure figure(String work, List<Samples> times) {
        return bench.figure(work, Unit.MILLIS, times.get(0).median());
    }

    private List<Samples> compare(Waiters.Mode mode, int clients, Rounds rounds) throws Exception {
        try (Waiters ours = new Waiters(sleep.url("/dogs/_changes"), mode, clients);
                Waiters theirs = new Waiters(couch.url("/_changes"), mode, clients)) {
            return rounds.of(() -> write(ours, sleep.url("/dogs")), () -> write(theirs, couch.url("")));
        }
    }

    private double write(Waiters waiters, String url) throws Exception {
        String document = CouchDatabase.document(++lastId);
        return waiters.millisUntilAllSee(lastId, () -> Http.send("POST", url, document));
    }

    /** Debezium has no HTTP on either side: it is timed from a JDBC insert until its handler is called. */
    private double debezium(Database database, Debezium.Tuning tuning, Rounds rounds) throws Exception {
        Random random = new Random(1);
        try (Debezium debezium = new Debezium(database, tuning)) {
            return rounds.median(() -> {
                // Back to back, every write would just miss a poll.
                LockSupport.parkNanos(random.nextLong(tuning.pollInterval.toNanos()));
                return debezium.arrivals().millisUntil(1, () -> insert(database, ++lastId));
            });
        }
    }

    private static void insert(Database database, long id) {
        database.jdbc().update(Dog.INSERT_SERIES, id, id);
    }
}
