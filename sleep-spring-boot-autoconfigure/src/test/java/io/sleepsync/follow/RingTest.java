package io.sleepsync.follow;

import static io.sleepsync.follow.Patience.eventually;
import static io.sleepsync.follow.Patience.steadily;
import static org.assertj.core.api.Assertions.assertThat;

import io.sleepsync.Syncable;
import io.sleepsync.testing.Daemon;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.OnBothDatabases;
import io.sleepsync.testing.TestApp;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;

/** Apps that replicate one entity round a ring, with default settings and no version column. */
class RingTest {

    @Entity(name = "Note")
    @Syncable(document = Note.class)
    public static class Note {

        @Id
        public Long id;

        public String words;
    }

    @OnBothDatabases
    void aRingOfTwoKeepsTheLastWritesAndRefillsARestoredApp(Db db) throws IOException {
        try (Ring ring = new Ring(db, 2, false)) {
            ring.writeRapidly();
            TestApp a = ring.apps.get(0);
            TestApp b = ring.apps.get(1);
            ring.write(a, 500, "after the backup");
            ring.write(b, 501, "b's own");
            ring.assertAtRest();
            String logOfA = logId(a);
            assertThat(b.get("/notes/_changes?origins=true").body()).contains("\"origin\":\"" + logOfA + "\"");
            assertThat(b.get("/notes/_changes?include_docs=true").body()).doesNotContain("origin");

            b.bean(Followers.class).pause("notes");
            a.bean(Followers.class).pause("notes");
            a.database().outside().update("delete from note where id = 500");
            a.database().outside().update("delete from sleep_change where doc_id = '500'");
            a.feed(Note.class).reset();
            a.bean(Followers.class).replay("notes", "0");
            a.bean(Followers.class).resume("notes");
            eventually(() -> assertThat(notes(a)).containsKey(500L));

            // The resync skips b's own rows, but must not prune them.
            b.bean(Followers.class).resume("notes");
            eventually(() -> assertThat(b.jdbc()
                            .queryForList("select log_id from sleep_follower where not resyncing", String.class))
                    .containsExactly(logId(a)));
            ring.assertAtRest();
        }
    }

    @OnBothDatabases
    void aRingOfThreeWithTriggersKeepsTheLastWrites(Db db) throws IOException {
        try (Ring ring = new Ring(db, 3, true)) {
            ring.writeRapidly();

            // More keys than one round takes.
            TestApp a = ring.apps.get(0);
            a.tx(entities -> LongStream.range(1000, 3500).forEach(id -> {
                Note note = new Note();
                note.id = id;
                note.words = "bulk";
                entities.persist(note);
                ring.written.put(id, note.words);
            }));
            ring.assertAtRest();
            String path = logId(a) + "," + logId(ring.apps.get(1));
            assertThat(ring.apps
                            .get(2)
                            .json("/notes/_changes?origins=true")
                            .get("results")
                            .valueStream()
                            .filter(row -> row.get("id").asLong() >= 1000)
                            .map(row -> row.path("origin").asString("")))
                    .hasSize(2500)
                    .containsOnly(path);
        }
    }

    private static String logId(TestApp app) {
        return app.get("/notes/_changes?limit=0")
                .headers()
                .firstValue("Sleep-Log-Id")
                .orElseThrow();
    }

    private static Map<Long, String> notes(TestApp app) {
        Map<Long, String> notes = new HashMap<>();
        app.jdbc().query("select id, words from note", row -> {
            notes.put(row.getLong(1), row.getString(2));
        });
        return notes;
    }

    /** Each app follows the one before it. */
    private static final class Ring implements AutoCloseable {

        final List<TestApp> apps = new ArrayList<>();
        final Map<Long, String> written = new HashMap<>();

        Ring(Db db, int size, boolean triggers) throws IOException {
            int lastPort = Daemon.freePort();
            for (int i = 0; i < size; i++) {
                apps.add(TestApp.on(db)
                        .with(Note.class)
                        .properties(
                                "server.port=" + (i == size - 1 ? lastPort : 0),
                                "sleep.capture.triggers=" + triggers,
                                "sleep.replications.notes.target=Note",
                                "sleep.replications.notes.source=http://127.0.0.1:"
                                        + (i == 0 ? lastPort : apps.get(i - 1).port()) + "/notes")
                        .start());
            }
            // Ends the pause after its source was found down.
            apps.get(0).bean(Followers.class).resume("notes");
        }

        /** First one app writes, then each app rows of its own, among them those that the first wrote before. */
        void writeRapidly() {
            Random random = new Random(6);
            for (int writers : List.of(1, apps.size())) {
                for (int step = 0; step < 200; step++) {
                    int id = random.nextInt(6);
                    TestApp app = apps.get(id % writers);
                    assertThat(notes(app).get((long) id))
                            .as("no echo has overwritten it")
                            .isEqualTo(written.get((long) id));
                    write(app, id, random.nextInt(5) == 0 ? null : writers + "/" + step);
                    if (step % 20 == 0) {
                        apps.forEach(each -> each.feed(Note.class).scan());
                    }
                }
                assertAtRest();
            }
        }

        /** No words delete the note. */
        void write(TestApp app, long id, String words) {
            Note note = new Note();
            note.id = id;
            note.words = words;
            app.tx(entities -> {
                Note managed = entities.merge(note);
                if (words == null) {
                    entities.remove(managed);
                }
            });
            written.compute(id, (key, before) -> words);
        }

        void assertAtRest() {
            eventually(() -> {
                List<String> heads = heads();
                for (int i = 0; i < apps.size(); i++) {
                    assertThat(apps.get((i + 1) % apps.size())
                                    .jdbc()
                                    .queryForObject("select seq from sleep_follower", String.class))
                            .isEqualTo(heads.get(i));
                }
                assertThat(heads()).isEqualTo(heads);
            });
            List<String> heads = heads();
            steadily(() -> assertThat(heads()).isEqualTo(heads));
            assertThat(apps).allSatisfy(app -> assertThat(notes(app)).isEqualTo(written));
        }

        private List<String> heads() {
            return apps.stream()
                    .map(app -> app.json("/notes/_changes?since=now")
                            .get("last_seq")
                            .asString())
                    .toList();
        }

        @Override
        public void close() {
            apps.forEach(TestApp::close);
        }
    }
}
