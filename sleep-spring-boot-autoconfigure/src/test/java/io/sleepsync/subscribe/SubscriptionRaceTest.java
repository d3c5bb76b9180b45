package io.sleepsync.subscribe;

import static io.sleepsync.subscribe.Receiver.soon;
import static io.sleepsync.subscribe.SubscriptionRoutesTest.json;
import static io.sleepsync.subscribe.SubscriptionRoutesTest.subscribe;
import static org.assertj.core.api.Assertions.assertThat;

import io.sleepsync.DocumentMapper;
import io.sleepsync.Syncable;
import io.sleepsync.subscribe.Receiver.Hook;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.TestApp;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class SubscriptionRaceTest {

    private static final String WAITING_FOR_A_LOCK =
            "select pid from pg_stat_activity where wait_event_type = 'Lock' and datname = current_database()";

    /** The round began with no subscriber, so it writes no journal; the registration has to notice. */
    @Test
    void registeringDuringARoundMissesNothing() throws Exception {
        try (Receiver receiver = new Receiver();
                TestApp app = TestApp.on(Db.POSTGRES)
                        .with(Bird.class, HeldMapper.class)
                        .properties("sleep.subscriptions.allowed-callbacks=" + receiver.prefix())
                        .start()) {
            Hook hook = receiver.hook("birds");
            HeldMapper mapper = app.bean(HeldMapper.class);
            app.feed(Bird.class).read("0", 1);
            app.persist(new Bird("during"));
            mapper.entered.get(30, TimeUnit.SECONDS);

            CompletableFuture<HttpResponse<String>> answer =
                    CompletableFuture.supplyAsync(() -> subscribe(app, "/birds/_subscriptions", hook, ",'since':0"));
            try {
                soon().until(() -> !app.jdbc().queryForList(WAITING_FOR_A_LOCK).isEmpty());
            } finally {
                mapper.released.complete(null);
            }
            json(answer.get(), 201);
            app.persist(new Bird("after"));

            assertThat(hook.awaitNames(2)).containsExactly("during", "after");
        }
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
