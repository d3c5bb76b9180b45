package io.sleepsync.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sleepsync.Syncable;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.OnBothDatabases;
import io.sleepsync.testing.TestApp;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class HistoryTest {

    /** How long a commit waits for an earlier one of its row to be published. */
    private static final Duration LONGEST_WAIT = Duration.ofMillis(200);

    @Entity(name = "Note")
    @Syncable(history = true)
    public static class Note {
        @Id
        public long id;

        public String text;

        @ElementCollection
        public Set<String> tags = new HashSet<>(Set.of("a", "b"));

        protected Note() {}

        Note(long id, String text) {
            this.id = id;
            this.text = text;
        }
    }

    @ParameterizedTest(name = "{0}, triggers {1}")
    @CsvSource({"H2,false", "H2,true", "POSTGRES,false", "POSTGRES,true"})
    void everyCommitIsOneVersion(Db db, boolean triggers) {
        try (TestApp app = TestApp.on(db)
                .with(Note.class)
                .properties("sleep.capture.triggers=" + triggers)
                .start()) {
            app.persist(new Note(1, "first"));
            awaitPublished(app);
            List<String> expected = new ArrayList<>(List.of("insert first"));
            for (int i = 1; i <= 50; i++) {
                String text = "v" + i;
                long start = System.nanoTime();
                app.tx(em -> {
                    em.find(Note.class, 1L).text = "draft";
                    em.flush();
                    em.find(Note.class, 1L).text = text;
                });
                if (i > 1 && System.nanoTime() - start >= LONGEST_WAIT.toNanos()) {
                    // This commit may have given up waiting for the one before, whose content is then lost.
                    expected.set(i - 1, "update (v" + (i - 1) + ")?");
                }
                expected.add("update " + text);
            }
            app.tx(em -> em.merge(new Note(1, "v50")));
            awaitPublished(app);
            assertThat(app.json("/notes/_changes").get("results")).hasSize(1);
            app.jdbc().update("update note set text = 'bulk'");
            awaitPublished(app);
            app.tx(em -> em.remove(em.find(Note.class, 1L)));
            awaitPublished(app);
            expected.addAll(List.of("update bulk", "delete "));

            JsonNode history =
                    app.json("/notes/_changes?history=true&include_docs=true").get("results");
            assertThat(history.valueStream()
                            .map(row -> row.get("op").asString() + " "
                                    + row.at("/doc/text").asString("")))
                    .zipSatisfy(expected, (row, pattern) -> assertThat(row).matches(pattern));
        }
    }

    @OnBothDatabases
    void oldEntriesAreTrimmedAndTheirCursorsEnd(Db db) {
        try (TestApp app = TestApp.on(db)
                .with(Note.class)
                .properties("sleep.history.retention=1s")
                .start()) {
            app.persist(new Note(1, "one"));
            app.persist(new Note(2, "two"));
            awaitPublished(app);
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> app.jdbc()
                            .queryForList("select seq from sleep_journal")
                            .isEmpty());
            assertThat(app.get("/notes/_changes?history=true&since=1").statusCode())
                    .isEqualTo(410);
            assertThat(app.get("/notes/_changes?history=true&since=2").statusCode())
                    .isEqualTo(200);
            assertThat(app.json("/notes/_changes?since=1").get("results")).hasSize(1);
        }
    }

    /** A single read gives up after two seconds. */
    private static void awaitPublished(TestApp app) {
        await().pollDelay(Duration.ZERO)
                .atMost(Duration.ofSeconds(30))
                .until(() -> !app.feed(Note.class).read("0", 0).behind());
    }
}
