package io.sleepsync.subscribe;

import static io.sleepsync.subscribe.Receiver.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sleepsync.CursorGoneException;
import io.sleepsync.Syncable;
import io.sleepsync.follow.FollowerStatus;
import io.sleepsync.follow.FollowerStatus.State;
import io.sleepsync.follow.Followers;
import io.sleepsync.store.FeedCatalog;
import io.sleepsync.store.Journal;
import io.sleepsync.subscribe.Receiver.Hook;
import io.sleepsync.subscribe.Receiver.Post;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.OnBothDatabases;
import io.sleepsync.testing.TestApp;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SubscriberDeliveryTest {

    private final Receiver receiver = new Receiver();

    @AfterEach
    void close() {
        receiver.close();
    }

    @OnBothDatabases
    void brokenSubscribersHoldNobodyUpAndLoseNothing(Db db) {
        Hook hanging = receiver.hook("hanging");
        Hook failing = receiver.hook("failing");
        Hook healthy = receiver.hook("healthy");
        hanging.answer = exchange -> {
            new CountDownLatch(1).await();
            return 500;
        };
        failing.answer = exchange -> 500;
        TestApp.Builder builder = dogs(db).properties(
                        "sleep.subscriptions.timeout=10m", "spring.datasource.hikari.maximum-pool-size=2")
                .properties(hanging.settings("/dogs"))
                .properties(failing.settings("/dogs"))
                .properties(healthy.settings("/dogs"));
        try (TestApp app = builder.start()) {
            persist(app, 0, 1);
            hanging.awaitAttempts(1);
            failing.awaitAttempts(1);
            persist(app, 1, 10);

            assertThat(healthy.awaitNames(10)).isEqualTo(names(10));
            assertThat(hanging.attempts).hasSize(1);
            awaitStatus(app, healthy, State.RUNNING, 0);
            assertThat(awaitStatus(app, failing, State.RETRYING, 10).lastError())
                    .contains("500");
        }
        hanging.mend();
        try (TestApp one = builder.start();
                TestApp other = builder.start()) {
            persist(one, 10, 15);
            persist(other, 15, 20);
            failing.mend();
            other.bean(Followers.class).resume(failing.follower());

            for (Hook hook : List.of(hanging, failing, healthy)) {
                assertThat(hook.awaitNames(20)).isEqualTo(names(20));
            }
            for (Hook hook : List.of(hanging, failing)) {
                Post cutOff = hook.attempts.get(0);
                assertThat(hook.accepted.get(0).id()).isEqualTo(cutOff.id());
                assertThat(hook.accepted.get(0).body()).isEqualTo(cutOff.body());
                assertThat(hook.accepted).extracting(Post::id).doesNotHaveDuplicates();
            }
        }
    }

    @Test
    void honoursRetryAfterTimeOutsAndBatchSizesAndFollowsNoRedirect() {
        Hook busy = receiver.hook("busy");
        Hook moved = receiver.hook("moved");
        Hook slow = receiver.hook("slow");
        Hook batched = receiver.hook("batched");
        Hook timed = receiver.hook("timed");
        busy.answer = exchange -> {
            exchange.getResponseHeaders().set("Retry-After", "2");
            return 429;
        };
        moved.answer = exchange -> {
            exchange.getResponseHeaders()
                    .set("Location", receiver.hook("elsewhere").url());
            return 307;
        };
        slow.answer = exchange -> {
            new CountDownLatch(1).await();
            return 500;
        };
        try (TestApp app = dogs(Db.H2)
                .properties("sleep.subscriptions.timeout=2s")
                .properties(busy.settings("/dogs"))
                .properties(moved.settings("/dogs"))
                .properties(slow.settings("/dogs"))
                .properties(batched.settings("/dogs", "batch-size=3", "interval=1h"))
                .properties(timed.settings("/dogs", "batch-size=50", "interval=200ms"))
                .start()) {
            persist(app, 0, 2);
            busy.awaitAttempts(2);
            moved.awaitAttempts(2);
            slow.awaitAttempts(2);

            assertThat(Duration.ofNanos(
                            busy.attempts.get(1).nanos() - busy.attempts.get(0).nanos()))
                    .isGreaterThanOrEqualTo(Duration.ofSeconds(2));
            assertThat(receiver.hook("elsewhere").attempts).isEmpty();
            assertThat(status(app, slow).lastError()).contains("timed out");
            assertThat(timed.awaitNames(2)).isEqualTo(names(2));
            assertThat(batched.attempts).isEmpty();
            persist(app, 2, 3);
            assertThat(batched.awaitNames(3)).isEqualTo(names(3));
            assertThat(batched.attempts).hasSize(1);
        }
    }

    @OnBothDatabases
    void aPausedSubscriberCanBeSkippedResumedAndReplayed(Db db) {
        Hook hook = receiver.hook("picky");
        hook.answer = exchange -> 400;
        try (TestApp app = TestApp.on(db)
                .with(Cat.class)
                .withoutWeb()
                .properties("sleep.subscriptions.pause-after=2")
                .properties(hook.settings("/cats"))
                .start()) {
            Followers followers = app.bean(Followers.class);
            app.persist(new Cat("poison"));
            awaitStatus(app, hook, State.PAUSED, 1);
            app.persist(new Cat("second"));
            hook.mend();
            followers.skip(hook.follower());
            assertThat(hook.awaitNames(1)).containsExactly("second");

            awaitStatus(app, hook, State.RUNNING, 0);
            followers.replay(hook.follower(), "0");
            assertThat(hook.awaitNames(3)).containsExactly("second", "poison", "second");
            assertThat(hook.accepted)
                    .noneMatch(Post::startsOver)
                    .extracting(Post::id)
                    .doesNotHaveDuplicates();
            assertThatThrownBy(() -> followers.replay(hook.follower(), "99")).isInstanceOf(CursorGoneException.class);
        }
    }

    @OnBothDatabases
    void aDeadSubscriberIsMarkedAndThenRecoversByAResync(Db db) {
        Hook hook = receiver.hook("dead");
        try (TestApp app = dogs(db).properties(
                        "sleep.subscriptions.max-backlog=10", "sleep.subscriptions.max-changes-per-message=4")
                .properties(hook.settings("/dogs"))
                .start()) {
            Followers followers = app.bean(Followers.class);
            persist(app, 0, 2);
            hook.awaitChanges(2);
            hook.answer = exchange -> 500;
            app.tx(em -> LongStream.range(2, 20).forEach(id -> em.persist(new Dog(id, "dog" + id))));
            soon().until(() -> status(app, hook).state() == State.NEEDS_RESYNC && journalSize(app) == 0);
            app.tx(em -> em.remove(em.find(Dog.class, 0L)));
            assertThatThrownBy(() -> followers.replay(hook.follower(), "15")).hasMessageContaining("no longer kept");

            // Once the copy has begun, rows on both sides of it are written.
            hook.answer = exchange -> {
                if (hook.accepted.get(hook.accepted.size() - 1).startsOver()) {
                    app.tx(em -> List.of(1L, 19L)
                            .forEach(id -> em.find(Dog.class, id).tags.add("late")));
                    app.feed(Dog.class).read("0", 1);
                }
                return 204;
            };
            followers.resume(hook.follower());
            soon().untilAsserted(() -> assertThat(Copy.rebuiltBy(hook))
                    .containsEntry("19", List.of("name=\"dog19\"", "tags=\"late\""))
                    .isEqualTo(Copy.inTable(app)));
            assertThat(hook.accepted)
                    .filteredOn(Post::startsOver)
                    .extracting(Post::body)
                    .containsExactly("{\"feed\":\"/dogs\",\"resync\":true,\"changes\":[]}");
            awaitStatus(app, hook, State.RUNNING, 0);

            hook.mend();
            app.feed(Dog.class).reset();
            persist(app, 20, 21);
            soon().untilAsserted(() -> {
                assertThat(hook.accepted).filteredOn(Post::startsOver).hasSize(2);
                assertThat(Copy.rebuiltBy(hook)).isEqualTo(Copy.inTable(app));
            });
        }
    }

    @Test
    void aSubscriberKeepsItsPlaceWhileAnyInstanceHasItAndResyncsIfItComesBackLater() {
        Hook hook = receiver.hook("old");
        hook.answer = exchange -> 500;
        Db.Instance database = Db.H2.create();
        String keep = "sleep.subscriptions.keep-unconfigured=6s";
        TestApp.Builder with = dogs(database).properties(keep).properties(hook.settings("/dogs"));
        TestApp old = with.start();
        try (TestApp without = dogs(database).properties(keep).start()) {
            try (old) {
                persist(without, 0, 2);
                long expiry = expiry(without);
                soon().until(() -> expiry(without) > expiry);
                assertThat(journalSize(without)).isEqualTo(2);
            }
            soon().until(() -> journalSize(without) == 0);
            persist(without, 2, 3);
        }
        hook.mend();
        try (TestApp back = with.start()) {
            soon().untilAsserted(() -> assertThat(Copy.rebuiltBy(hook)).isEqualTo(Copy.inTable(back)));
            assertThat(hook.accepted).anyMatch(Post::startsOver);
        }
    }

    private static TestApp.Builder dogs(Db db) {
        return dogs(db.create());
    }

    private static TestApp.Builder dogs(Db.Instance database) {
        return TestApp.on(database).with(Dog.class).withoutWeb();
    }

    private static void persist(TestApp app, long from, long to) {
        LongStream.range(from, to).forEach(id -> app.persist(new Dog(id, "dog" + id)));
    }

    private static List<String> names(long count) {
        return LongStream.range(0, count).mapToObj(id -> "dog" + id).toList();
    }

    /** Trims first, which a feed without readers does only once a minute. */
    private static long journalSize(TestApp app) {
        app.bean(Journal.class).trim(app.bean(FeedCatalog.class).all().get(0), Duration.ZERO);
        return app.jdbc().queryForObject("select count(*) from sleep_journal", Long.class);
    }

    private static long expiry(TestApp app) {
        return app.jdbc().queryForObject("select expires_at from sleep_subscription", Long.class);
    }

    private static FollowerStatus status(TestApp app, Hook hook) {
        return app.bean(Followers.class).status(hook.follower()).orElseThrow();
    }

    private static FollowerStatus awaitStatus(TestApp app, Hook hook, State state, long lag) {
        return soon().until(() -> status(app, hook), status -> status.state() == state && status.lag() == lag);
    }

    @Entity(name = "Cat")
    @Syncable(history = true)
    static class Cat {
        @Id
        public String name;

        Cat() {}

        Cat(String name) {
            this.name = name;
        }
    }
}
