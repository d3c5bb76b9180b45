package io.sleepsync.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sleepsync.testing.Db;
import io.sleepsync.testing.Mirror;
import io.sleepsync.testing.TestApp;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.dao.DataAccessException;

/** Whatever four writers on two instances do, a paging client ends equal to the table. */
class RandomWritersTest {

    private static final int IDS = 60;

    private static final class Rollback extends RuntimeException {}

    @ParameterizedTest(name = "{0}, seed {1}, {2} rows at start")
    @CsvSource({"H2,1,0", "H2,2,12000", "POSTGRES,3,0", "POSTGRES,4,12000"})
    void theClientEndsEqualToTheTable(Db db, long seed, int filled) {
        Db.Instance database = db.create();
        database.outside()
                .execute(
                        "create table dog (id bigint primary key, name varchar(99), age int not null, price numeric(38, 2))");
        database.outside()
                .execute("insert into dog (id, name, age) select x, 'seeded', 0 from "
                        + (db == Db.H2 ? "system_range(1, %d)" : "generate_series(1, %d) x").formatted(filled));
        Gate backfill = new Gate();
        if (filled > 0) {
            backfill.arm();
        }
        // The backfill cannot end before the writers are under way.
        TestApp.Builder builder = TestApp.on(database)
                .with(Dog.class)
                .properties("spring.jpa.hibernate.ddl-auto=none")
                .bean(RacesTest.Mapper.class, new RacesTest.Mapper(dog -> {
                    backfill.pass();
                    return dog;
                }));
        try (TestApp first = builder.start();
                TestApp second = builder.start()) {
            List<TestApp> apps = List.of(first, second);
            CompletableFuture<?> writers = CompletableFuture.allOf(IntStream.range(0, 4)
                    .mapToObj(i -> CompletableFuture.runAsync(
                            () -> write(
                                    apps.get(i % 2), new Random(seed * 10 + i), Math.max(1, filled / IDS), backfill),
                            work -> new Thread(work).start()))
                    .toArray(CompletableFuture<?>[]::new));
            Mirror client = new Mirror("/dogs");
            Random random = new Random(seed);
            while (!writers.isDone()) {
                client.page(apps.get(random.nextInt(2)), 1 + random.nextInt(filled > 0 ? 500 : 9));
                assertThat(names(client).values()).doesNotContain("rolled back");
            }
            writers.join();
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> first.get("/dogs/_changes?limit=0")
                            .headers()
                            .firstValue("Sleep-Behind")
                            .isEmpty());
            do {
                client.page(first, 1000);
            } while (client.pending() > 0);
            Map<String, String> table = new TreeMap<>();
            first.jdbc().query("select id, name from dog", row -> {
                table.put(row.getString(1), row.getString(2));
            });
            assertThat(names(client)).isNotEmpty().isEqualTo(table);
        }
    }

    private static Map<String, String> names(Mirror client) {
        Map<String, String> names = new TreeMap<>();
        client.documents()
                .forEach((id, document) -> names.put(id, document.get("name").asString()));
        return names;
    }

    private static void write(TestApp app, Random random, int spread, Gate backfill) {
        for (int i = 0; i < 200; i++) {
            if (i == 20) {
                backfill.open();
            }
            boolean rollBack = random.nextInt(5) == 0;
            try {
                app.tx(em -> {
                    // Rising ids, so that writers wait for each other but never deadlock.
                    for (int slot : random.ints(1 + random.nextInt(4), 0, IDS)
                            .sorted()
                            .distinct()
                            .toArray()) {
                        writeOne(em, (long) slot * spread, rollBack ? "rolled back" : "n" + random.nextInt(), random);
                        em.flush();
                    }
                    if (rollBack) {
                        throw new Rollback();
                    }
                });
            } catch (Rollback | PersistenceException | DataAccessException lostToAnotherWriter) {
                // Such a transaction must leave no trace, which the comparison at the end checks.
            }
        }
    }

    private static void writeOne(EntityManager em, long id, String name, Random random) {
        Dog dog = em.find(Dog.class, id);
        if (dog == null) {
            em.persist(new Dog(id, name));
        } else if (random.nextInt(4) == 0) {
            em.remove(dog);
        } else {
            dog.name = name;
        }
    }
}
