package io.sleepsync.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.sleepsync.CursorGoneException;
import io.sleepsync.DocumentMapper;
import io.sleepsync.publish.Publishing;
import io.sleepsync.store.FeedCatalog;
import io.sleepsync.store.Heads;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.Mirror;
import io.sleepsync.testing.OnBothDatabases;
import io.sleepsync.testing.TestApp;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import javax.sql.DataSource;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Each test forces one interleaving, by holding the publisher or the scan inside the app's mapper. */
class RacesTest {

    private static final ConditionFactory SOON = await().atMost(Duration.ofSeconds(40));

    private final Gate gate = new Gate();
    private final Mirror client = new Mirror("/dogs");

    record Mapper(Function<Dog, Object> mapping) implements DocumentMapper<Dog> {
        @Override
        public Object map(Dog dog) {
            return mapping.apply(dog);
        }
    }

    private static TestApp start(Db.Instance database, Function<Dog, Object> mapping, String... properties) {
        return TestApp.on(database)
                .with(Dog.class)
                .bean(Mapper.class, new Mapper(mapping))
                .properties(properties)
                .start();
    }

    private Object gatedOn(String thread, Dog dog) {
        if (Thread.currentThread().getName().startsWith(thread)) {
            gate.pass();
        }
        return dog;
    }

    private String name(String id) {
        return client.documents().get(id).get("name").asString();
    }

    @OnBothDatabases
    void aLoadOfSeveralQueriesSeesOneState(Db db) {
        TestApp[] app = new TestApp[1];
        List<String> built = new ArrayList<>();
        Function<Dog, Object> readsTwice = dog -> {
            gate.pass();
            built.add(dog.name + "/" + app[0].jdbc().queryForObject("select name from dog", String.class));
            return dog;
        };
        try (TestApp started = start(
                db.create(), readsTwice, "spring.datasource.hikari.transaction-isolation=TRANSACTION_SERIALIZABLE")) {
            app[0] = started;
            client.sync(started);
            gate.arm();
            started.persist(new Dog(1, "old"));
            gate.awaitArrival();
            started.tx(em -> em.find(Dog.class, 1L).name = "new");
            gate.open();
            client.sync(started);
            assertThat(built).containsExactly("old/old", "new/new");
        }
    }

    @OnBothDatabases
    void aRoundThatWaitedForTheLockSeesTheRoundBefore(Db db) {
        Db.Instance database = db.create();
        try (TestApp first = start(database, dog -> gatedOn("sleep-publish", dog));
                TestApp second = start(database, dog -> gatedOn("sleep-publish", dog))) {
            client.sync(second);
            gate.arm();
            first.persist(new Dog(1, "old"));
            gate.awaitArrival();
            second.tx(em -> em.find(Dog.class, 1L).name = "new");
            // Both instances now want a round, and one of them waits behind the held one.
            assertThat(List.of(first, second))
                    .allSatisfy(app -> assertThat(
                                    app.get("/dogs/_changes").headers().firstValue("Sleep-Behind"))
                            .hasValue("true"));
            gate.open();
            assertThat(second.json("/dogs/_changes")
                            .at("/results/0/changes/0/rev")
                            .asString())
                    .startsWith("2-");
            assertThat(client.sync(first)).containsExactly("1");
            assertThat(client.since()).isEqualTo(2);
        }
    }

    @Test
    void aFrozenInstanceLosesTheLock() {
        Db.Instance database = Db.POSTGRES.create();
        try (TestApp frozen = start(database, dog -> gatedOn("sleep-publish", dog))) {
            client.sync(frozen);
            gate.arm();
            frozen.persist(new Dog(1, "old"));
            gate.awaitArrival();
            try (TestApp alive = start(database, dog -> dog)) {
                alive.tx(em -> em.find(Dog.class, 1L).name = "new");
                SOON.until(() -> !client.sync(alive).isEmpty());
                gate.open();
                assertThat(client.sync(frozen)).isEmpty();
                assertThat(name("1")).isEqualTo("new");
            }
        }
    }

    @OnBothDatabases
    void bulkSqlBehindARunningScanGetsAnotherPass(Db db) {
        try (TestApp app = start(db.create(), dog -> gatedOn("sleep-scan", dog))) {
            app.persist(new Dog(1, "old"));
            client.sync(app);
            gate.arm();
            app.feed(Dog.class).scan();
            gate.awaitArrival();
            app.jdbc().update("update dog set name = 'new'");
            assertThat(app.get("/dogs/_changes").headers().firstValue("Sleep-Behind"))
                    .hasValue("true");
            gate.open();
            assertThat(client.sync(app)).containsExactly("1");
            assertThat(name("1")).isEqualTo("new");
        }
    }

    @OnBothDatabases
    void aRowThatFailsHoldsUpNoOtherAndArrivesOnceMended(Db db) {
        AtomicBoolean broken = new AtomicBoolean();
        TestApp[] app = new TestApp[1];
        Function<Dog, Object> failing = dog -> {
            if (broken.get() && dog.id == 2) {
                throw new IllegalStateException("no document");
            }
            return broken.get() && dog.id == 4 ? app[0].jdbc().queryForMap("select * from no_such_table") : dog;
        };
        try (TestApp started = start(db.create(), failing)) {
            app[0] = started;
            started.tx(em -> List.of(1, 2, 3, 4, 5).forEach(id -> em.persist(new Dog(id, "old"))));
            client.sync(started);
            broken.set(true);
            started.tx(em -> List.of(1L, 2L, 3L, 4L, 5L).forEach(id -> em.find(Dog.class, id).name = "new"));
            assertThat(client.sync(started)).containsExactlyInAnyOrder("1", "3", "5");
            assertThat(started.json("/dogs/_changes?include_docs=true")
                            .at("/results/0/doc/name")
                            .asString())
                    .isEqualTo("old");
            broken.set(false);
            SOON.untilAsserted(() -> {
                client.sync(started);
                assertThat(name("2") + name("4")).isEqualTo("newnew");
                assertThat(started.jdbc().queryForList("select * from sleep_failure"))
                        .isEmpty();
            });
        }
    }

    @OnBothDatabases
    void inARollingDeployOnlyTheNewestScansAndItsShapeWins(Db db) {
        Db.Instance database = db.create();
        AtomicInteger scannedByOld = new AtomicInteger();
        TestApp old = start(database, dog -> {
            scannedByOld.addAndGet(Thread.currentThread().getName().startsWith("sleep-scan") ? 1 : 0);
            return Map.of("name", dog.name);
        });
        old.persist(new Dog(1, "Rex"));
        client.sync(old);
        try (TestApp next = TestApp.on(database)
                .with(Dog.class, HistoryTest.Note.class)
                .bean(Mapper.class, new Mapper(dog -> Map.of("name", dog.name, "age", dog.age)))
                .start()) {
            AtomicBoolean oldIsNewest = new AtomicBoolean(true);
            old.bean(Publishing.class).addChore(oldIsNewest::set);
            SOON.untilFalse(oldIsNewest);
            scannedByOld.set(0);
            next.persist(new HistoryTest.Note(1, "only the new version knows this feed"));
            old.jdbc().update("update dog set name = 'Max'");
            old.persist(new Dog(2, "Bo"));
            SOON.until(() -> client.sync(old) != null && name("1").equals("Max"));
            assertThat(scannedByOld).hasValue(0);
            old.close();
            SOON.untilAsserted(() -> {
                client.sync(next);
                assertThat(client.documents().values()).hasSize(2).allMatch(document -> document.has("age"));
            });
            assertThat(new Mirror("/notes").sync(next)).containsExactly("1");
        }
    }

    @OnBothDatabases
    void readersShareOneCheckThatStartsAfterTheyArrive(Db db) {
        Db.Instance database = db.create();
        AtomicInteger checks = new AtomicInteger();
        DataSource counting =
                new DelegatingDataSource(new DriverManagerDataSource(database.url(), database.user(), "")) {
                    @Override
                    public Connection getConnection() throws SQLException {
                        if (Thread.currentThread().getName().startsWith("sleep-poll")) {
                            checks.incrementAndGet();
                            gate.pass();
                        }
                        return super.getConnection();
                    }
                };
        try (TestApp app = TestApp.on(database)
                .with(Dog.class)
                .bean(DataSource.class, counting)
                .start()) {
            client.sync(app);
            gate.arm();
            gate.awaitArrival();
            int before = checks.get();
            List<CompletableFuture<Integer>> answeredBy = new ArrayList<>();
            for (int i = 0; i < 100; i++) {
                answeredBy.add(app.bean(Heads.class)
                        .fresh(app.bean(FeedCatalog.class).all().get(0))
                        .thenApply(fresh -> checks.get()));
            }
            gate.open();
            assertThat(answeredBy).extracting(CompletableFuture::join).containsOnly(before + 1);
        }
    }

    @OnBothDatabases
    void resetListsEverythingAgainAndEndsEarlierCursors(Db db) {
        try (TestApp app = start(db.create(), dog -> dog)) {
            app.persist(new Dog(1, "Rex"));
            String cursor = app.feed(Dog.class).read("0", 10).lastSeq();
            app.feed(Dog.class).reset();
            assertThatThrownBy(() -> app.feed(Dog.class).read(cursor, 10)).isInstanceOf(CursorGoneException.class);
            assertThat(app.get("/dogs/_changes?since=" + cursor).statusCode()).isEqualTo(410);
            app.persist(new Dog(2, "Bo"));
            assertThat(app.json("/dogs/_changes").findValuesAsString("rev"))
                    .extracting(rev -> rev.split("-", 2)[0])
                    .containsExactly("5001", "5001");
            assertThat(client.page(app, 1)).containsExactly("1");
            assertThat(client.sync(app)).containsExactly("2");
            assertThat(client.since()).isBetween(1_000_000_000L, 1L << 53);
        }
    }
}
