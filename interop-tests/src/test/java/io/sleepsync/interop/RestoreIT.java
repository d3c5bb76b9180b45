package io.sleepsync.interop;

import static org.assertj.core.api.Assertions.assertThat;

import io.sleepsync.testing.Daemon;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.TestApp;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Replicas that saw writes which a restore from backup then lost. */
class RestoreIT {

    @Test
    void replicasTakeTheRestoredContentAfterAReset() throws IOException {
        String samePort = "server.port=" + Daemon.freePort();
        Db.Instance database = Db.POSTGRES.create();
        String source;
        try (TestApp app = Note.app(database).properties(samePort).start()) {
            source = Note.source(app, "user", "user");
            for (String id : List.of("reverted", "rewritten", "revived", "deleted")) {
                Note.save(app, "user", id, "backed up");
            }
            assertThat(app.feed(Note.class).partition("user").read("0", 10).changes())
                    .hasSize(4);
        }
        Db.Instance backup = copyOf(database);

        try (Replica pouch = Replica.Kind.POUCHDB.of(source);
                Replica couch = Replica.Kind.COUCHDB.of(source)) {
            List<Replica> replicas = List.of(pouch, couch);
            try (TestApp app = Note.app(database).properties(samePort).start()) {
                Note.delete(app, "revived");
                for (int round = 1; round <= 3; round++) {
                    for (String id : List.of("reverted", "rewritten", "deleted", "reused")) {
                        Note.save(app, "user", id, "lost " + round);
                    }
                    replicas.forEach(Replica::pull);
                }
                assertThat(pouch.names()).hasSize(4).containsEntry("reverted", "lost 3");
            }

            try (TestApp app = Note.app(backup).properties(samePort).start()) {
                app.feed(Note.class).reset();
                Note.save(app, "user", "rewritten", "new");
                Note.save(app, "user", "reused", "new");
                Note.delete(app, "deleted");
                for (Replica replica : replicas) {
                    replica.pull();
                    assertThat(replica.names())
                            .isEqualTo(Map.of(
                                    "reverted",
                                    "backed up",
                                    "revived",
                                    "backed up",
                                    "rewritten",
                                    "new",
                                    "reused",
                                    "new"));
                }
            }
        }
    }

    private static Db.Instance copyOf(Db.Instance database) {
        String name = database.url().substring(database.url().lastIndexOf('/') + 1);
        database.outside().execute("create database " + name + "_backup template " + name);
        return new Db.Instance(database.kind(), database.url() + "_backup", database.user());
    }
}
