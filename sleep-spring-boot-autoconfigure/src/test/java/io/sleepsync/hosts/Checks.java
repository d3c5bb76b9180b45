package io.sleepsync.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.sleepsync.testing.Db;
import io.sleepsync.testing.LogCapture;
import io.sleepsync.testing.TestApp;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.awaitility.core.ThrowingRunnable;
import tools.jackson.databind.JsonNode;

/** What the tests of this package ask of an app. */
final class Checks {

    static final String TOMBSTONE = "deleted";

    private Checks() {}

    static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofSeconds(30))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(25))
                .pollInSameThread()
                .untilAsserted(assertion);
    }

    /** A feed by id: each document with single quotes, or {@link #TOMBSTONE} for one without content. */
    static Map<String, String> rows(TestApp app, String path, String... headers) {
        Map<String, String> rows = new TreeMap<>();
        for (JsonNode entry : app.json(path + "/_changes?style=array&include_data=true", headers)) {
            boolean tombstone = entry.path("deleted").asBoolean(false) && !entry.has("data");
            rows.put(
                    entry.get("id").asString(),
                    tombstone ? TOMBSTONE : entry.path("data").toString().replace('"', '\''));
        }
        return rows;
    }

    static void awaitFeed(TestApp app, String path, String id, String document) {
        eventually(() -> assertThat(rows(app, path)).containsEntry(id, document));
    }

    /** An insert, an update by plain SQL and a delete of a {@link Dog} each reach its feed. */
    static void assertFollowsWrites(TestApp app) {
        app.persist(new Dog(100, "Rex"));
        awaitFeed(app, "/dogs", "100", "{'id':100,'name':'Rex'}");
        app.tx(entities -> app.jdbc().update("update dog set name = 'Max' where id = 100"));
        awaitFeed(app, "/dogs", "100", "{'id':100,'name':'Max'}");
        app.tx(entities -> entities.remove(entities.find(Dog.class, 100L)));
        awaitFeed(app, "/dogs", "100", TOMBSTONE);
    }

    /** What a failure analyzer prints for an app that must not start. */
    static String refusal(TestApp.Builder app) {
        try (LogCapture log = new LogCapture()) {
            Throwable failure = catchThrowable(() -> app.start().close());
            assertThat(failure).as("the failure to start").isNotNull();
            return log.lines().stream()
                    .filter(line -> line.contains("APPLICATION FAILED TO START"))
                    .findFirst()
                    .orElseThrow(() -> new AssertionError("No analyzer explained the failure", failure));
        }
    }

    static List<String> ourTables(Db.Instance database) {
        return database.outside()
                .queryForList(
                        "select lower(table_name) from information_schema.tables where lower(table_name) like 'sleep%'",
                        String.class);
    }
}
