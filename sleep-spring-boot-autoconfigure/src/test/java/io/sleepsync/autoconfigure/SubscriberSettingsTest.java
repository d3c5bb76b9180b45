package io.sleepsync.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sleepsync.follow.Subscriber;
import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedCatalog;
import io.sleepsync.store.Partitioning;
import io.sleepsync.store.SetupException;
import io.sleepsync.wire.DeltaFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.mock.env.MockEnvironment;

class SubscriberSettingsTest {

    private static final FeedCatalog FEEDS = new FeedCatalog(List.of(
            feed("Dog", "/dogs", Partitioning.NONE),
            feed("Note", "/users/{owner}/notes", new Partitioning(List.of("owner"), null))));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            subscribers.a.feed              | /dog                         | one of [/dogs, /users/{owner}/notes]
            subscribers.a.callback          | me:hunter2@a.example         | sleep.subscribers.a.callback
            subscribers.a.secret            | whsec_hunter2!               | not whsec_ followed by Base64
            subscribers.a.secret            | hunter22                     | needs at least 24
            subscribers.a.batch-size        | 0                            | at least 1
            subscribers.a.callback          | http://me:hunter2@my_search/ | underscore
            subscribers.a.secrt             | hunter2                      | no such setting: sleep.subscribers.a.secrt
            subscriptions.allowed-callback  | http://a.example/            | no such setting: sleep.subscriptions.allowed-callback
            subscribers-file                | nowhere.json                 | nowhere.json cannot be read
            subscriptions.allowed-callbacks[0] | http://me:hunter2@a.example/ | no user or password
            subscriptions.timeout           | 15                           | timeout is 15ms
            """)
    void namesWhatIsWrongAndShowsNoSecret(String name, String value, String cause) {
        assertThatThrownBy(() -> read(Map.of(name, value)))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aBareIntervalIsSecondsAsForReplications() {
        assertThat(read(Map.of("subscribers.a.interval", "30"))
                        .get(0)
                        .preferences()
                        .interval())
                .hasSeconds(30);
    }

    @Test
    void theFileSubscribesToEveryUnpartitionedFeed(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("a b.json"), "{\"effectives\":[\"http://b.example\"]}");

        List<Subscriber> all =
                read(Map.of("subscribers-file", file.toString(), "subscriptions.delta-format", "typed-triples"));

        assertThat(all).hasSize(2);
        assertThat(all.get(1).name()).matches("subscriber\\.Dog\\.effective\\.[0-9a-f]{12}");
        assertThat(all.get(1).preferences().format()).isEqualTo(DeltaFormat.TYPED_TRIPLES);
    }

    @Test
    void namesTheEntryOfTheFileThatIsNoUrl(@TempDir Path folder) throws IOException {
        Path file =
                Files.writeString(folder.resolve("s.json"), "{\"effectives\":[\"http://b.example\",\"b.example\"]}");

        assertThatThrownBy(() -> read(Map.of("subscribers-file", file.toString())))
                .hasMessageContaining("s.json, at entry 2 of \"effectives\", cannot be used");
    }

    private static List<Subscriber> read(Map<String, String> changed) {
        MockEnvironment environment = new MockEnvironment()
                .withProperty("sleep.subscribers.a.feed", "dogs/")
                .withProperty("sleep.subscribers.a.callback", "http://a.example")
                .withProperty("sleep.subscribers.a.headers.X-Key", "k")
                .withProperty("sleep.subscriptions.allowed-callbacks[0]", "http://a.example");
        changed.forEach((name, value) -> environment.setProperty("sleep." + name, value));
        SleepSubscriberProperties properties =
                Binder.get(environment).bindOrCreate("sleep", SleepSubscriberProperties.class);
        SubscriberSettings.limits(properties.subscriptions());
        return new SubscriberSettings(properties, FEEDS).subscribers(environment);
    }

    private static Feed feed(String name, String path, Partitioning partitioning) {
        return new Feed(1, name, path, Object.class, Feed.Content.DOCUMENTS, false, "", true, partitioning);
    }
}
