package io.sleepsync.follow;

import static io.sleepsync.follow.Kennel.following;
import static io.sleepsync.follow.Kennel.kennel;
import static io.sleepsync.follow.Kennel.tables;
import static io.sleepsync.follow.Kennel.writeSomething;
import static io.sleepsync.follow.Patience.eventually;
import static io.sleepsync.follow.Patience.steadily;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sleepsync.follow.Kennel.Dog;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.OnBothDatabases;
import io.sleepsync.testing.TestApp;
import jakarta.servlet.Filter;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AppToAppTest {

    /** Each kill ends the follower's term, as a takeover does, and rolls back whatever it was writing. */
    @OnBothDatabases
    void endsEqualToTheSourceAfterDowntimeKillsAndAReset(Db db) {
        Random random = new Random(6);
        try (TestApp source = kennel(db).start()) {
            TestApp.Builder follower = following(kennel(db), source.url("")).withoutWeb();
            try (TestApp replica = follower.start()) {
                for (int step = 0; step < 100; step++) {
                    source.tx(entities -> writeSomething(entities, random));
                    if (random.nextInt(8) == 0) {
                        replica.bean(Followers.class).resume(random.nextBoolean() ? "dogs" : "owners");
                    }
                }
            }
            for (int step = 0; step < 50; step++) {
                source.tx(entities -> writeSomething(entities, random));
            }
            try (TestApp replica = follower.start()) {
                eventually(() -> assertThat(tables(replica)).isEqualTo(tables(source)));
                assertThat(tables(source)).allSatisfy(rows -> assertThat(rows).isNotEmpty());

                replica.jdbc().update("insert into dog (id, version, modified) values (9999, 0, current_timestamp)");
                source.feed(Dog.class).reset();
                eventually(() -> assertThat(tables(replica)).isEqualTo(tables(source)));
            }
        }
    }

    @OnBothDatabases
    void aRunWaitsForItsBatchOrItsIntervalAndNothingElseStartsOne(Db db) {
        AtomicInteger requests = new AtomicInteger();
        Filter counting = (request, response, chain) -> {
            requests.incrementAndGet();
            chain.doFilter(request, response);
        };
        try (TestApp source = kennel(db).bean(Filter.class, counting).start();
                TestApp replica = following(kennel(db), source.url(""))
                        .properties(
                                "sleep.replications.dogs.batch-size=50",
                                "sleep.replications.dogs.interval=1h",
                                "sleep.replications.owners.batch-size=50",
                                "sleep.replications.owners.interval=1s")
                        .withoutWeb()
                        .start()) {
            // A run would have to read, so it shows as a request. Idle, each replication has one long poll open.
            eventually(() -> assertThat(requests).hasValue(2));
            steadily(() -> assertThat(requests).hasValue(2));

            IntStream.range(0, 49).forEach(i -> source.persist(new Dog("Pup " + i)));
            long start = System.nanoTime();
            source.tx(entities -> IntStream.range(0, 49).forEach(i -> entities.persist(new Kennel.Owner())));
            eventually(() -> assertThat(tables(replica, "owner").get(0)).hasSize(49));
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofSeconds(1));
            assertThat(tables(replica, "dog").get(0)).isEmpty();

            source.persist(new Dog("Rex"));
            eventually(() -> assertThat(tables(replica, "dog").get(0)).hasSize(50));

            AtomicInteger seen = new AtomicInteger();
            await("no request for longer than the interval")
                    .during(Duration.ofMillis(1500))
                    .atMost(Duration.ofSeconds(20))
                    .until(() -> seen.getAndSet(requests.get()) == seen.get());
        }
    }

    @Test
    void keepNewerIgnoresALowerVersion() {
        try (TestApp source = kennel(Db.H2).start();
                TestApp replica = following(kennel(Db.H2), source.url(""))
                        .properties("sleep.replications.dogs.keep-newer=true")
                        .withoutWeb()
                        .start()) {
            replica.jdbc().update("insert into dog (id, version, name, modified) values (1, 5, 'Newer', now())");
            source.persist(new Dog("Older"));
            source.persist(new Dog("Rex"));
            eventually(() -> assertThat(replica.jdbc().queryForList("select name from dog order by id", String.class))
                    .containsExactly("Newer", "Rex"));
        }
    }
}
