package io.sleepsync.follow;

import static io.sleepsync.follow.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.sleepsync.Change;
import io.sleepsync.follow.FollowerStatus.State;
import io.sleepsync.follow.Kennel.Dog;
import io.sleepsync.store.Cursor;
import io.sleepsync.store.Database;
import io.sleepsync.store.FeedCatalog;
import io.sleepsync.store.Heads;
import io.sleepsync.store.Sql;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.TestApp;
import java.time.Duration;
import java.util.List;
import java.util.NavigableSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A resync, one row at a time, while the source changes between two of its reads. */
class ResyncTest {

    private static TestApp app;

    private final NavigableSet<String> held = new ConcurrentSkipListSet<>();
    private final List<String> removed = new CopyOnWriteArrayList<>();
    private final AtomicReference<Runnable> afterFirstRow = new AtomicReference<>(() -> {});
    private volatile boolean cannotList;

    @BeforeAll
    static void start() {
        app = Kennel.kennel(Db.H2).withoutWeb().start();
        app.persist(new Dog("Rex"));
        app.persist(new Dog("Bo"));
    }

    @AfterAll
    static void stop() {
        app.close();
    }

    @AfterEach
    void removeFollower() {
        app.bean(Followers.class).remove("copy");
    }

    @Test
    void theLastRowMovesPastTheHeadThatIsBeingRead() {
        afterFirstRow.set(() -> {
            long last = Long.parseLong(listed().get(1));
            app.tx(entities -> entities.find(Dog.class, last).name = "Max");
            listed();
        });

        resync();

        eventually(this::onlyTheStrayRowWasRemoved);
    }

    @Test
    void theSourceIsResetAgain() {
        afterFirstRow.set(app.feed(Dog.class)::reset);

        resync();

        eventually(this::onlyTheStrayRowWasRemoved);
    }

    @Test
    void pruningThatKeepsFailingBacksOffFurther() {
        cannotList = true;
        resync();
        eventually(() -> assertThat(status().failures()).isGreaterThan(1));

        cannotList = false;

        eventually(this::onlyTheStrayRowWasRemoved);
    }

    private void onlyTheStrayRowWasRemoved() {
        assertThat(status().state()).isEqualTo(State.RUNNING);
        assertThat(removed).containsExactly("stray");
    }

    private static List<String> listed() {
        return app.feed(Dog.class).read("0", 10).changes().stream()
                .map(Change::id)
                .toList();
    }

    private static FollowerStatus status() {
        return app.bean(Followers.class).status("copy").orElseThrow();
    }

    /** Starts a follower with a full copy and a cursor from before a reset. */
    private void resync() {
        app.feed(Dog.class).reset();
        held.addAll(listed());
        held.add("stray");
        Database database = app.bean(Database.class);
        LocalSource.Place dogs = new LocalSource.Place(
                database,
                app.bean(Heads.class),
                app.bean(FeedCatalog.class).byType(Dog.class).orElseThrow(),
                null);
        app.bean(Followers.class)
                .add(new Follower<>(
                        "copy",
                        Follower.Kind.REPLICATION,
                        "test",
                        Cursor.at(1),
                        new Pace(1, Duration.ofHours(1), 1, 0),
                        LocalSource.ofDocuments(dogs),
                        new Replica("copy", database, new InMemory(), true)));
    }

    private final class InMemory implements Copy {

        @Override
        public void write(List<Document> documents, Consumer<Sql> alongside, Halt halt) {
            app.bean(Database.class).write(alongside);
            for (Document document : documents) {
                if (document.deleted()) {
                    held.remove(document.id());
                    removed.add(document.id());
                } else {
                    held.add(document.id());
                }
            }
            afterFirstRow.getAndSet(() -> {}).run();
        }

        @Override
        public List<String> ids(String after, int limit, Halt halt) {
            if (cannotList) {
                throw new IllegalStateException("The copy is down");
            }
            return List.copyOf(after == null ? held : held.tailSet(after, false));
        }
    }
}
