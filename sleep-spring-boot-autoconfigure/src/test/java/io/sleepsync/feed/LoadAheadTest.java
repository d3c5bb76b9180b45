package io.sleepsync.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sleepsync.store.Database;
import io.sleepsync.store.Round;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.Mirror;
import io.sleepsync.testing.TestApp;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.LongStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On PostgreSQL, a second connection builds a round's next documents while the round writes. */
class LoadAheadTest {

    /** More than a first slice, and few enough for the second. */
    private static final long ROWS = 100;

    private final Gate gate = new Gate();
    private final Mirror client = new Mirror("/dogs");

    private static TestApp start(Function<Dog, Object> mapping, String... properties) {
        return start(Db.POSTGRES.create(), mapping, properties);
    }

    private static TestApp start(Db.Instance database, Function<Dog, Object> mapping, String... properties) {
        return TestApp.on(database)
                .with(Dog.class)
                .bean(RacesTest.Mapper.class, new RacesTest.Mapper(mapping))
                .properties(properties)
                .start();
    }

    private static void insertAll(TestApp app) {
        app.tx(em -> LongStream.rangeClosed(1, ROWS).forEach(id -> em.persist(new Dog(id, "old"))));
    }

    @Test
    void itSeesTheRoundsSnapshotAndABadRowHoldsUpNoOther() throws Exception {
        Map<Long, String> builtAhead = new ConcurrentHashMap<>();
        Function<Dog, Object> mapping = dog -> {
            gate.pass();
            if (dog.id == ROWS - 1) {
                throw new IllegalStateException("a bad row");
            }
            if (Thread.currentThread().getName().startsWith("sleep-publish-ahead")) {
                builtAhead.putIfAbsent(dog.id, dog.name);
            }
            return dog;
        };
        try (TestApp app = start(mapping);
                Connection blocker = app.bean(DataSource.class).getConnection();
                Statement statement = blocker.createStatement()) {
            client.sync(app);
            gate.arm();
            insertAll(app);
            gate.awaitArrival();
            app.tx(em -> em.find(Dog.class, ROWS).name = "new");
            // The round cannot write its first slice, so it cannot get to the second one first.
            statement.execute("begin; lock table sleep_change in share mode");
            gate.open();
            await().atMost(Duration.ofSeconds(25)).until(() -> builtAhead.containsKey(ROWS));
            statement.execute("rollback");

            assertThat(builtAhead).containsEntry(ROWS, "old");
            await().atMost(Duration.ofSeconds(40)).untilAsserted(() -> {
                client.sync(app);
                assertThat(client.documents()).hasSize((int) ROWS - 1).doesNotContainKey("99");
                assertThat(client.documents().get("100").get("name").asString()).isEqualTo("new");
            });
        }
    }

    @Test
    void aRoundDoesNotWaitForASecondConnection() throws Exception {
        List<Connection> held = new ArrayList<>();
        try (TestApp app = start(dog -> dog, "spring.datasource.hikari.maximum-pool-size=5")) {
            while (held.size() < 4) {
                held.add(app.bean(DataSource.class).getConnection());
            }
            insertAll(app);
            awaitAll(app);
            for (Connection connection : held) {
                connection.close();
            }
        }
    }

    /** PostgreSQL would end a round that sat idle for long, and every later try as well. */
    @Test
    void aRoundStopsWaitingForASlowSecondConnection() throws Exception {
        gate.arm();
        Function<Dog, Object> mapping = dog -> {
            if (Thread.currentThread().getName().startsWith("sleep-publish-ahead")) {
                gate.pass();
            }
            return dog;
        };
        try (TestApp app = start(
                        mapping,
                        "spring.datasource.hikari.transaction-isolation=TRANSACTION_SERIALIZABLE",
                        "spring.datasource.hikari.auto-commit=false");
                Connection blocker = app.database().outside().getDataSource().getConnection();
                Statement statement = blocker.createStatement()) {
            client.sync(app);
            statement.execute("begin; lock table sleep_change in share mode");
            insertAll(app);
            gate.awaitArrival();
            statement.execute("rollback");
            awaitAll(app);
            gate.open();
        }
    }

    @Test
    void aSmallPoolKeepsAConnectionForAMapperThatTakesItsOwn() {
        AtomicReference<DataSource> pool = new AtomicReference<>();
        Function<Dog, Object> mapping = dog -> {
            try (Connection own = pool.get().getConnection()) {
                return own.isValid(5) ? dog : null;
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        };
        try (TestApp app = start(mapping, "spring.datasource.hikari.maximum-pool-size=2")) {
            pool.set(app.bean(DataSource.class));
            client.sync(app);
            insertAll(app);
            awaitAll(app);
        }
    }

    @Test
    void aRoleThatMayNotExportSnapshotsPublishesWithout() {
        Db.Instance database = Db.POSTGRES.create();
        database.outside()
                .execute("create role no_export login; grant all on schema public to no_export;"
                        + " revoke execute on function pg_export_snapshot() from public");
        try (TestApp app = start(new Db.Instance(Db.POSTGRES, database.url(), "no_export"), dog -> dog)) {
            insertAll(app);
            awaitAll(app);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"always", "conservative"})
    void theDriversAutosaveDoesNotStopLargeRounds(String mode) {
        Db.Instance database = Db.POSTGRES.create();
        try (TestApp app = start(
                new Db.Instance(Db.POSTGRES, database.url() + "?autosave=" + mode, database.user()), dog -> dog)) {
            insertAll(app);
            awaitAll(app);
            assertThat(Round.canShareSnapshots(app.bean(Database.class))).isFalse();
        }
    }

    private void awaitAll(TestApp app) {
        await().atMost(Duration.ofSeconds(20)).untilAsserted(() -> {
            client.sync(app);
            assertThat(client.documents()).hasSize((int) ROWS);
        });
    }
}
