package io.sleepsync.follow;

import static io.sleepsync.follow.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.sleepsync.Change;
import io.sleepsync.FeedResponse;
import io.sleepsync.follow.FollowerStatus.State;
import io.sleepsync.follow.Kennel.Dog;
import io.sleepsync.publish.Publishing;
import io.sleepsync.store.Cursor;
import io.sleepsync.store.Database;
import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedCatalog;
import io.sleepsync.store.FeedState;
import io.sleepsync.store.Feeds;
import io.sleepsync.store.Heads;
import io.sleepsync.store.Partitioning;
import io.sleepsync.store.Sql;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.TestApp;
import io.sleepsync.wire.RemoteFeed;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.annotation.Primary;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** A resync, one row at a time, while the source changes. */
class ResyncTest {

    private static TestApp app;

    private final NavigableSet<String> held = new ConcurrentSkipListSet<>();
    private final List<String> removed = new CopyOnWriteArrayList<>();
    private final AtomicReference<Runnable> afterFirstRow = new AtomicReference<>(() -> {});
    private volatile boolean cannotList;

    @BeforeAll
    static void start() {
        app = Kennel.kennel(Db.H2).with(BusyHeads.class, OwnRoute.class).start();
        app.persist(new Dog("Rex"));
        app.persist(new Dog("Bo"));
    }

    @AfterAll
    static void stop() {
        app.close();
    }

    @AfterEach
    void removeFollower() {
        app.bean(BusyHeads.class).moving = null;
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

    @ParameterizedTest
    @ValueSource(strings = {"local", "/dogs", "/own"})
    void aRowMovesPastTheHeadOfEveryRead(String route) {
        // Too many for one URL.
        List<String> strays =
                IntStream.range(0, 300).mapToObj(n -> "_str&y/é\0" + n).toList();
        Source<Document> source = route.equals("local")
                ? local()
                : RemoteSource.ofDocuments(
                        new RemoteFeed(RemoteFeed.locate(app.url(route), Map.of()), Duration.ofSeconds(30)));
        app.feed(Dog.class).reset();
        List<String> live = listed();
        held.addAll(live);
        held.addAll(strays);
        app.bean(BusyHeads.class).moving = live.get(0);

        follow(source);

        eventually(() -> assertThat(removed).containsAll(strays));
        eventually(() -> assertThat(status().state()).isEqualTo(State.RUNNING));
        assertThat(removed).doesNotContainAnyElementsOf(live);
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
        follow(local());
    }

    private static Source<Document> local() {
        return LocalSource.ofDocuments(new LocalSource.Place(
                app.bean(Database.class),
                app.bean(Heads.class),
                app.bean(FeedCatalog.class).byType(Dog.class).orElseThrow(),
                Partitioning.WHOLE));
    }

    private void follow(Source<Document> source) {
        app.bean(Followers.class)
                .add(new Follower<>(
                        "copy",
                        Follower.Kind.REPLICATION,
                        "test",
                        Cursor.at(1),
                        new Pace(1, Duration.ofHours(1), 1, 0),
                        source,
                        new Replica("copy", app.bean(Database.class), new InMemory(), true)));
    }

    /** Gives a row the next number just after a reader has learnt the head, as a publisher's round can. */
    @Primary
    static class BusyHeads implements Heads {

        volatile String moving;

        private final Publishing heads;
        private final Database database;

        BusyHeads(Publishing heads, Database database) {
            this.heads = heads;
            this.database = database;
        }

        @Override
        public CompletableFuture<Fresh> fresh(Feed feed) {
            return heads.fresh(feed).whenCompleteAsync((fresh, failure) -> {
                String id = moving;
                if (id != null) {
                    new Feeds(database).locked(feed, (sql, state) -> {
                        long next = state.head() + 1;
                        sql.execute("update sleep_change set seq = ? where doc_id = ?", next, id);
                        sql.execute("update sleep_feed set head = ? where id = ?", next, feed.id());
                        return true;
                    });
                }
            });
        }

        @Override
        public Watch watch(Feed feed, Consumer<FeedState> listener) {
            return heads.watch(feed, listener);
        }

        @Override
        public void changed(Feed feed) {
            heads.changed(feed);
        }
    }

    /** A source with no other route than this. */
    @RestController
    static class OwnRoute {

        @GetMapping("/own/_changes")
        FeedResponse changes() {
            return app.feed(Dog.class).serve();
        }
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
