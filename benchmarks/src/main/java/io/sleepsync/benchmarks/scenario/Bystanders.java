package io.sleepsync.benchmarks.scenario;

import io.sleepsync.benchmarks.model.Dog;
import io.sleepsync.benchmarks.model.UntrackedDog;
import io.sleepsync.benchmarks.report.Unit;
import io.sleepsync.benchmarks.rig.App;
import io.sleepsync.benchmarks.rig.Bench;
import io.sleepsync.benchmarks.rig.Clock;
import io.sleepsync.benchmarks.rig.Database;
import io.sleepsync.benchmarks.rig.Samples;
import io.sleepsync.benchmarks.rig.Writer;
import jakarta.persistence.EntityManager;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** What the starter costs work that it has no interest in. Turns are short, since the difference is small. */
final class Bystanders {

    private static final int TURN = 20;

    private Bystanders() {}

    static void run(Bench bench) throws Exception {
        Database database = bench.postgres();
        App plain = bench.app(database, Dog.class, UntrackedDog.class).startPlain();
        App sleep = bench.app(database, Dog.class, UntrackedDog.class).start();
        new Writer(sleep, Dog::of).load(1000);
        sleep.drain("/dogs");

        Random random = new Random(1);
        AtomicLong ids = new AtomicLong();
        compare(bench, "Reading one row by id", plain, sleep, jpa -> jpa.find(Dog.class, 1 + random.nextLong(1000)));
        compare(
                bench,
                "Querying 100 rows",
                plain,
                sleep,
                jpa -> jpa.createQuery("from Dog where id between :first and :first + 99", Dog.class)
                        .setParameter("first", 1 + random.nextLong(900))
                        .getResultList());
        compare(
                bench,
                "Inserting a row that has no feed",
                plain,
                sleep,
                jpa -> jpa.persist(UntrackedDog.of(ids.incrementAndGet())));
    }

    private static void compare(Bench bench, String work, App plain, App sleep, Consumer<EntityManager> transaction)
            throws Exception {
        List<Samples> times =
                bench.rounds(1500, 500).of(() -> turn(plain, transaction), () -> turn(sleep, transaction));
        bench.figure(work + ", time added", Unit.PERCENT_ADDED, times.get(1).percentOver(times.get(0)))
                .under(2);
    }

    private static double turn(App app, Consumer<EntityManager> transaction) throws Exception {
        return Clock.millis(() -> {
            for (int i = 0; i < TURN; i++) {
                app.transaction(transaction);
            }
        });
    }
}
