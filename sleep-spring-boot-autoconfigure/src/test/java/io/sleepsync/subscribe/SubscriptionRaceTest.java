package io.sleepsync.subscribe;

import static io.sleepsync.subscribe.Receiver.soon;
import static io.sleepsync.subscribe.SubscriptionRoutesTest.json;
import static io.sleepsync.subscribe.SubscriptionRoutesTest.subscribe;
import static org.assertj.core.api.Assertions.assertThat;

import io.sleepsync.DocumentMapper;
import io.sleepsync.Syncable;
import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedCatalog;
import io.sleepsync.store.Feeds;
import io.sleepsync.store.Journal;
import io.sleepsync.subscribe.Receiver.Hook;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.TestApp;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SubscriptionRaceTest {

    /** A round reads the feed's state with the statement that locks it. */
    private static final String REGISTRATION = "query not like '%returning%'";

    private static final String ANYBODY = "true";

    private final Receiver receiver = new Receiver();
    private final Hook hook = receiver.hook("birds");
    private final HeldMapper mapper = new HeldMapper();
    private final TestApp.Builder birds = TestApp.on(Db.POSTGRES)
            .with(Bird.class)
            .bean(HeldMapper.class, mapper)
            .properties("sleep.subscriptions.allowed-callbacks=" + receiver.prefix());

    @AfterEach
    void close() {
        receiver.close();
    }

    /** The round began with no subscriber, so it writes no journal; the registration has to notice. */
    @Test
    void registeringDuringAnotherInstancesRoundMissesNothing() throws Exception {
        try (TestApp publishing = birds.start()) {
            publishing.feed(Bird.class).read("0", 1);
            try (TestApp registering = birds.start()) {
                registering.feed(Bird.class).read("0", 1);
                publishing.persist(new Bird("during"));
                mapper.entered.get(30, TimeUnit.SECONDS);

                CompletableFuture<HttpResponse<String>> answer = CompletableFuture.supplyAsync(
                        () -> subscribe(registering, "/birds/_subscriptions", hook, ",'since':0"));
                try {
                    awaitWaiting(publishing, REGISTRATION);
                } finally {
                    mapper.released.complete(null);
                }
                json(answer.get(), 201);
                publishing.persist(new Bird("after"));

                assertThat(hook.awaitNames(2)).containsExactly("during", "after");
            }
        }
    }

    /** Both have looked before the registration committed, and have to look again once they have the lock. */
    @Test
    void aRoundAndATrimThatWaitedForARegistrationRespectIt() {
        try (TestApp app =
                TestApp.on(Db.POSTGRES).with(Bird.class, Egg.class).withoutWeb().start()) {
            Journal journal = app.bean(Journal.class);
            Feed eggs = app.bean(FeedCatalog.class).byType(Egg.class).orElseThrow();
            app.feed(Bird.class).read("0", 1);
            app.persist(new Egg());
            soon().until(() -> journalled(app).equals(List.of("egg")));

            CompletableFuture<Boolean> trim = whileRegistering(
                    app,
                    Egg.class,
                    () -> CompletableFuture.supplyAsync(() -> journal.trim(eggs, Duration.ofHours(-1))));
            trim.join();
            whileRegistering(app, Bird.class, () -> app.persist(new Bird("bird")));

            soon().untilAsserted(() -> assertThat(journalled(app)).containsExactly("bird", "egg"));
        }
    }

    /** Registers a reader at 0, and commits once the rival waits for the feed's lock. */
    private static <T> T whileRegistering(TestApp app, Class<?> entity, Supplier<T> rival) {
        Feed feed = app.bean(FeedCatalog.class).byType(entity).orElseThrow();
        return app.bean(Feeds.class).locked(feed, (sql, state) -> {
            app.bean(Journal.class).putReader(sql, feed, "reader", false, 0);
            T started = rival.get();
            awaitWaiting(app, ANYBODY);
            return started;
        });
    }

    private static List<String> journalled(TestApp app) {
        return app.jdbc().queryForList("select doc_id from sleep_journal order by doc_id", String.class);
    }

    private static void awaitWaiting(TestApp app, String who) {
        String query = "select pid from pg_stat_activity where wait_event_type = 'Lock'"
                + " and datname = current_database() and " + who;
        soon().until(() -> !app.jdbc().queryForList(query).isEmpty());
    }

    @Entity(name = "Egg")
    @Syncable(history = true)
    static class Egg {
        @Id
        String name = "egg";
    }

    static class HeldMapper implements DocumentMapper<Bird> {

        final CompletableFuture<Void> entered = new CompletableFuture<>();
        final CompletableFuture<Void> released = new CompletableFuture<>();

        @Override
        public Object map(Bird bird) {
            entered.complete(null);
            released.join();
            return Map.of("name", bird.name);
        }
    }

    @Entity(name = "Bird")
    @Syncable
    static class Bird {
        @Id
        String name;

        Bird() {}

        Bird(String name) {
            this.name = name;
        }
    }
}
