package io.sleepsync.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sleepsync.testing.Db;
import io.sleepsync.testing.Mirror;
import io.sleepsync.testing.TestApp;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.LongStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** On PostgreSQL, a second connection builds a round's next documents while the round writes. */
class LoadAheadTest {

    /** More than a first slice, and few enough for the second. */
    private static final long ROWS = 100;

    private final Gate gate = new Gate();
    private final Mirror client = new Mirror("/dogs");

    private static TestApp start(Function<Dog, Object> mapping, String... properties) {
        return TestApp.on(Db.POSTGRES)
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
        try (TestApp app = start(dog -> dog, "spring.datasource.hikari.maximum-pool-size=2");
                Connection held = app.bean(DataSource.class).getConnection()) {
            insertAll(app);
            await().atMost(Duration.ofSeconds(20)).untilAsserted(() -> {
                client.sync(app);
                assertThat(client.documents()).hasSize((int) ROWS);
            });
            assertThat(held.isValid(5)).isTrue();
        }
    }
}
