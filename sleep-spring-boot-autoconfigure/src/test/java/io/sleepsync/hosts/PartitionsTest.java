package io.sleepsync.hosts;

import static io.sleepsync.hosts.Checks.TOMBSTONE;
import static io.sleepsync.hosts.Checks.awaitFeed;
import static io.sleepsync.hosts.Checks.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.sleepsync.Change;
import io.sleepsync.Syncable;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.TestApp;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass(name = "{0}")
@EnumSource(Db.class)
class PartitionsTest {

    private static TestApp app;

    @Parameter
    Db db;

    @BeforeParameterizedClassInvocation
    static void start(Db db) {
        app = TestApp.on(db).with(Note.class, Team.class, Task.class).start();
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        app.close();
    }

    @Test
    void aNoteMovesFromAToBAndBack() {
        app.persist(new Note(1, "a", "moves"));
        app.persist(new Note(2, "a", "goes"));
        app.persist(new Note(3, "c", "stays"));
        awaitFeed(app, "/users/a/notes", "2", "{'text':'goes'}");

        app.tx(entities -> {
            entities.find(Note.class, 1L).owner = "b";
            entities.remove(entities.find(Note.class, 2L));
        });
        awaitFeed(app, "/users/b/notes", "1", "{'text':'moves'}");
        assertThat(rows(app, "/users/a/notes")).isEqualTo(Map.of("1", TOMBSTONE, "2", TOMBSTONE));
        assertThat(rows(app, "/users/b/notes")).containsOnlyKeys("1");
        assertThat(rows(app, "/users/c/notes")).containsOnlyKeys("3");
        assertThat(app.get("/users/a/notes/_changes?include_docs=true").body()).doesNotContain("moves", "goes");
        assertThat(app.json("/users/c/notes/_changes?history=true").findValuesAsString("id"))
                .containsExactly("3");
        assertThat(app.get("/users/a/notes/_sync/db/1").body()).contains("deleted");
        assertThat(app.get("/users/c/notes/_sync/db/1").body()).contains("missing");

        app.tx(entities -> entities.find(Note.class, 1L).owner = "a");
        awaitFeed(app, "/users/a/notes", "1", "{'text':'moves'}");
        assertThat(rows(app, "/users/b/notes")).isEqualTo(Map.of("1", TOMBSTONE));
        // A replica that holds the tombstone takes the note back only under a later revision.
        assertThat(app.json("/users/a/notes/_sync/db/1").get("_rev").asString()).startsWith("3-");
        assertThat(app.feed(Note.class).partition("a").read("0", 10, Text.class).changes())
                .extracting(Change::doc)
                .containsExactly(null, new Text("moves"));
    }

    @Test
    void anAssociationPartitionsByItsId() {
        Team red = app.persist(new Team());
        Team blue = app.persist(new Team());
        Task task = new Task();
        task.team = red;
        app.persist(task);
        String id = task.id.toString();
        awaitFeed(app, "/teams/" + red.id + "/tasks", id, "{'text':'sweep'}");
        assertThat(rows(app, "/teams/0" + red.id + "/tasks")).isEmpty();

        app.jdbc().update("update task set team_id = ?", blue.id);
        awaitFeed(app, "/teams/" + blue.id + "/tasks", id, "{'text':'sweep'}");
        awaitFeed(app, "/teams/" + red.id + "/tasks", id, TOMBSTONE);

        app.tx(entities -> entities.find(Task.class, task.id).team = null);
        awaitFeed(app, "/teams/" + blue.id + "/tasks", id, TOMBSTONE);
        assertThat(rows(app, "/teams/null/tasks")).isEmpty();
    }

    record Text(String text) {}

    @Entity(name = "Note")
    @Syncable(path = "/users/{owner}/notes", document = Text.class, history = true)
    static class Note {
        @Id
        long id;

        String owner;
        String text;

        Note() {}

        Note(long id, String owner, String text) {
            this.id = id;
            this.owner = owner;
            this.text = text;
        }
    }

    @Entity(name = "Team")
    static class Team {
        @Id
        @GeneratedValue
        Long id;
    }

    @Entity(name = "Task")
    @Syncable(path = "/teams/{team}/tasks", document = Text.class)
    static class Task {
        @Id
        @GeneratedValue
        UUID id;

        String text = "sweep";

        @ManyToOne(fetch = FetchType.LAZY)
        Team team;
    }
}
