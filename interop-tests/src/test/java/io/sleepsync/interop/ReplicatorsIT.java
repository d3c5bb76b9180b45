package io.sleepsync.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sleepsync.ChangeFeed;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.TestApp;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** PouchDB and CouchDB's replicator. */
class ReplicatorsIT {

    private static TestApp notes;

    @BeforeAll
    static void start() {
        notes = Note.app(Db.H2.create()).start();
    }

    @AfterAll
    static void stop() {
        notes.close();
    }

    @ParameterizedTest
    @EnumSource
    void copyTheSampleAppOnceAndThenLive(Replica.Kind kind) throws IOException {
        SampleJar app = SampleJar.shared();
        String renamed = app.add("Fido");
        String deleted = app.add("Spot");
        try (Replica replica = kind.of(app.url("/dogs/_sync/db"))) {
            replica.pull();
            assertThat(replica.names()).isEqualTo(app.names());

            app.rename(renamed, "Fidø \"the 🐕\"");
            app.delete(deleted);
            replica.pull();
            assertThat(replica.names()).isEqualTo(app.names());

            replica.follow();
            app.add("Late");
            replica.awaitNames(app.names());
            app.delete(renamed);
            replica.awaitNames(app.names());
        }
    }

    @ParameterizedTest
    @EnumSource
    void copyOnePartitionWithBasicAuth(Replica.Kind kind) throws IOException {
        String user = kind.name();
        String id = user + " a/b+ü%;?";
        Note.save(notes, user, id, "first");
        Note.save(notes, user, "_" + user, "leaving");
        Note.save(notes, "other", "not of " + user, "private");
        try (Replica replica = kind.of(Note.source(notes, user, user))) {
            replica.pull();
            assertThat(replica.names()).isEqualTo(Map.of(id, "first", "~_" + user, "leaving"));

            Note.save(notes, "other", "_" + user, "left");
            Note.delete(notes, id);
            replica.pull();
            assertThat(replica.names()).isEmpty();

            Note.save(notes, user, id, "created again");
            replica.pull();
            assertThat(replica.names()).isEqualTo(Map.of(id, "created again"));

            replica.follow();
            Note.delete(notes, id);
            replica.awaitNames(Map.of());
            Note.save(notes, user, id, "and again");
            replica.awaitNames(Map.of(id, "and again"));
        }
    }

    @ParameterizedTest
    @EnumSource
    void areRefusedThePartitionOfAnotherUser(Replica.Kind kind) throws IOException {
        Note.save(notes, "other", "secret", "private");
        try (Replica replica = kind.of(Note.source(notes, "other", "stranger"))) {
            assertThatThrownBy(replica::pull).hasMessageFindingMatch("forbidden|unauthorized");
            assertThat(replica.names()).isEmpty();
        }
    }

    @Test
    void comeThroughFiveThousandMissedUpdatesAndADelete() throws IOException {
        ChangeFeed<Note> feed = notes.feed(Note.class).partition("busy");
        String source = Note.source(notes, "busy", "busy");
        Note.save(notes, "busy", "kept", "0");
        Note.save(notes, "busy", "deleted", "0");
        try (Replica pouch = Replica.Kind.POUCHDB.of(source);
                Replica couch = Replica.Kind.COUCHDB.of(source)) {
            pouch.pull();
            couch.pull();

            for (int update = 1; update <= 5000; update++) {
                String name = Integer.toString(update);
                notes.tx(entities ->
                        List.of("kept", "deleted").forEach(id -> entities.find(Note.class, id).name = name));
                // A read has the update published, so that it is not merged with the next.
                feed.read("0", 1);
            }
            Note.delete(notes, "deleted");

            for (Replica replica : List.of(pouch, couch)) {
                replica.pull();
                assertThat(replica.names()).isEqualTo(Map.of("kept", "5000"));
                assertThat(replica.allDocs().at("/rows/0/doc/_rev").asString()).startsWith("5001-");
            }
        }
    }
}
