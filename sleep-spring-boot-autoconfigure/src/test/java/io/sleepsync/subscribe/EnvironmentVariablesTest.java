package io.sleepsync.subscribe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sleepsync.autoconfigure.SleepSubscriberProperties;
import io.sleepsync.subscribe.Receiver.Hook;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.TestApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** People write an underscore for a dash, which Spring Boot also reads as a dot. */
class EnvironmentVariablesTest {

    private final Receiver receiver = new Receiver();
    private final TestApp.Builder builder = TestApp.on(Db.H2).with(Dog.class).withoutWeb();

    @AfterEach
    void close() {
        receiver.close();
    }

    @Test
    void anUnderscoreStandsForADash(@TempDir Path folder) throws IOException {
        Hook listed = receiver.hook("listed");
        Hook search = receiver.hook("search");
        Path file = Files.writeString(folder.resolve("s.json"), "{\"effectives\":[\"" + listed.url() + "\"]}");
        Map<String, Object> variables = Map.of(
                "SLEEP_SUBSCRIBERS_FILE", file.toString(),
                "SLEEP_SUBSCRIBERS_MY_SEARCH_CALLBACK", search.url(),
                "SLEEP_SUBSCRIBERS_MY_SEARCH_BATCH_SIZE", "1",
                "SLEEP_SUBSCRIBERS_OTHER_FEED", "/dogs",
                "SLEEP_SUBSCRIBERS_OTHER_CALLBACK", receiver.hook("other").url(),
                "SLEEP_SUBSCRIBERS_OTHER_BATCH_SIZE", "7",
                "SLEEP_SUBSCRIBERS_OTHER_HEADERS_X_API_KEY", "k",
                "SLEEP_SUBSCRIPTIONS_MAX_PER_FEED", "3",
                "SLEEP_SUBSCRIPTIONS_ALLOWED_CALLBACKS", receiver.prefix());
        try (TestApp app = builder.environment(variables)
                .properties("sleep.subscribers.my-search.feed=/dogs")
                .start()) {
            app.persist(new Dog(1, "Rex"));

            assertThat(listed.awaitChanges(1)).hasSize(1);
            assertThat(search.awaitNames(1)).containsExactly("Rex");
            SleepSubscriberProperties bound = app.bean(SleepSubscriberProperties.class);
            assertThat(bound.subscribers()).containsOnlyKeys("my-search", "other");
            assertThat(bound.subscribers().get("other").batchSize()).isEqualTo(7);
            assertThat(bound.subscribers().get("other").headers()).isEqualTo(Map.of("x-api-key", "k"));
            assertThat(bound.subscriptions().maxPerFeed()).isEqualTo(3);
            assertThat(bound.subscriptions().allowedCallbacks()).containsExactly(receiver.prefix());
        }
    }

    @Test
    void theHostsOwnVariablesAreLeftAlone() {
        Map<String, Object> variables = Map.of(
                "SLEEP", "5",
                "SLEEP_TIME", "10s",
                "SLEEP_INTERVAL", "${unset}",
                "SLEEP_PORT_80_TCP", "tcp://127.0.0.1:80",
                "SLEEP_", "1",
                "SLEEP__ODD", "1",
                "SLEEP_0", "1",
                "CONFIGFILE", "the-apps-own.yml");
        try (TestApp app =
                TestApp.on(Db.H2).with(Dog.class).environment(variables).start()) {
            app.persist(new Dog(1, "Rex"));

            assertThat(app.json("/dogs/_changes").get("results")).hasSize(1);
        }
    }

    @Test
    void aVariableThatWouldSetNothingStopsStartUp() {
        builder.environment(Map.of(
                "SLEEP_REPLICATIONS_DOGS_SOURCE", receiver.prefix(),
                "SLEEP_REPLICATIONS_DOGS_TARGET", "Dog",
                "SLEEP_REPLICATIONS_DOGS_SOURCEHEADERS_X_FINE", "1",
                "SLEEP_REPLICATIONS_DOGS_SOURCE_HEADERS_AUTHORIZATION", "hunter22",
                "SLEEP_REPLICATIONS_MY_CATS_TARGET", "Cat"));

        assertThatThrownBy(() -> builder.start().close())
                .hasMessageContaining("[SLEEP_REPLICATIONS_DOGS_SOURCE_HEADERS_AUTHORIZATION,"
                        + " SLEEP_REPLICATIONS_MY_CATS_TARGET]")
                .hasMessageNotContaining("hunter22");
    }
}
