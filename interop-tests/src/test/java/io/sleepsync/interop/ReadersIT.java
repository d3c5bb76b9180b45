package io.sleepsync.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The clients that read a feed without replicating it: nano, sleep-ref, couchbackup and EventSource. */
class ReadersIT {

    private static SampleJar app;
    private static Node readers;
    private static String deleted;

    @BeforeAll
    static void fillSeveralPages() throws IOException {
        app = SampleJar.shared();
        readers = new Node("readers.js");
        for (int i = 0; i < 250; i++) {
            app.add("Pup " + i + " 🐕");
        }
        deleted = app.add("Gone");
        app.delete(deleted);
    }

    @AfterAll
    static void stop() {
        readers.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"get", "spool"})
    void nanoReadsTheBacklog(String mode) {
        assertIsTheBacklog(readers.call("nano", app.url(""), "dogs", mode), "doc");
    }

    @ParameterizedTest
    @ValueSource(strings = {"array", "newline", "object"})
    void sleepRefReadsTheBacklog(String style) {
        assertIsTheBacklog(readers.call("sleepRef", app.url("/dogs/_changes"), style), "data");
    }

    @ParameterizedTest
    @ValueSource(strings = {"full", "shallow"})
    void aBackupRestoresIntoCouchDb(String mode) {
        String source = app.url("/dogs/_sync/db");
        try (Replica.InCouchDb restored = new Replica.InCouchDb(source)) {
            readers.call("backUpAndRestore", source, restored.url(), mode);
            assertThat(restored.names()).isEqualTo(app.names());
        }
    }

    @Test
    void eventSourceResumesByLastEventId() {
        long start = app.lastSeq();
        List<String> added = List.of(app.add("One"), app.add("Two"), app.add("Three"));
        // The limit ends the first answer early. Without the header, the second would repeat it.
        readers.call("listen", app.url("/dogs/_changes?feed=eventsource&limit=2&since=" + start));

        JsonNode heard = await().atMost(Duration.ofSeconds(30))
                .until(() -> readers.call("heard"), soFar -> soFar.get("events").size() >= 3);
        assertThat(heard.get("events")).map(row -> row.get("id").asString()).containsExactlyInAnyOrderElementsOf(added);
        assertThat(heard.get("resumedFrom"))
                .map(JsonNode::asString)
                .startsWith("start", heard.at("/events/1/seq").asString());
    }

    private static void assertIsTheBacklog(JsonNode rows, String documentField) {
        assertThat(rows)
                .filteredOn(row -> row.has("deleted"))
                .map(row -> row.get("id").asString())
                .contains(deleted);
        Map<String, String> names = rows.valueStream()
                .filter(row -> !row.has("deleted"))
                .collect(Collectors.toMap(
                        row -> row.get("id").asString(),
                        row -> row.get(documentField).get("name").asString()));
        assertThat(names).isEqualTo(app.names());
    }
}
