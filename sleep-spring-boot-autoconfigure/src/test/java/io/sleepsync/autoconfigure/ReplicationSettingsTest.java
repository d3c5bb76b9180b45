package io.sleepsync.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sleepsync.Syncable;
import io.sleepsync.follow.Follower;
import io.sleepsync.jpa.DocumentBinder;
import io.sleepsync.store.Database;
import io.sleepsync.store.FeedCatalog;
import io.sleepsync.store.Heads;
import io.sleepsync.store.Publisher;
import io.sleepsync.store.SetupException;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.TestApp;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.mock.env.MockEnvironment;

/** The followers are only made, never run, so no URL here is contacted. */
class ReplicationSettingsTest {

    private static final String URL = "http://ann:hunter22@127.0.0.1/db";

    @Entity(name = "Memo")
    @Syncable(path = "/users/{author}/memos", document = Memo.class)
    public static class Memo {
        @Id
        public Long id;

        public String author;
    }

    @Entity(name = "Draft")
    public static class Draft {
        @Id
        public Long id;
    }

    @Entity(name = "Sketch")
    public static class Sketch extends Draft {}

    private static TestApp app;

    @BeforeAll
    static void start() {
        app = TestApp.on(Db.H2)
                .withoutWeb()
                .with(Memo.class, Draft.class, Sketch.class)
                .start();
    }

    @AfterAll
    static void stop() {
        app.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            target=Draft                                          | r.source         | Set it
            source=URL                                            | r.target         | Set it
            source=URL target=Drafts                              | r.target         | [Draft, Memo, Sketch]
            source=/memos target=Draft                            | r.source         | /users/{author}/memos
            source=/users/{author}/memos target=Draft             | r.source         | one partition
            source=/users/ann/memos target=Memo                   | r.target         | own entity
            source=URL target=URL/                                | r.target         | same as the source
            source=ftp://ann:hunter22@127.0.0.1/db target=Draft   | r.source         | not a URL
            source=URL target=Draft batch-size=0                  | r.batch-size     | 1 or more
            source=URL target=Draft interval=-1s                  | r.interval       | between
            source=URL target=Draft source-headers.Host=hunter22  | r.source-headers | Host
            source=URL target=Draft target-headers.Key=hunter22   | r.target-headers | takes none
            source=URL target=Draft keep-newer=true               | r.target         | no @Version
            source=URL target=Draft replicate-url=URL/_replicate  | r.replicate-url  | as URLs
            source=URL target=URL2 replicate-url=URL              | r.replicate-url  | end in /_replicate
            soruce=URL target=Draft                               | r.soruce         | no such setting
            """)
    void aMistakeNamesItsPropertyAndNoCredentials(String settings, String property, String hint) {
        assertThatThrownBy(() -> followers(settings))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("sleep.replications." + property)
                .hasMessageContaining(hint)
                .hasMessageNotContaining("hunter22")
                .hasNoCause();
    }

    @Test
    void takesSettingsAsPeopleTypeThem() {
        Follower<?> follower = followers(
                        "source=users/ann/memos/_changes target=HTTP://u:hunter22@127.0.0.1/db/ interval=30")
                .get(0);

        assertThat(follower.route()).isEqualTo("/users/ann/memos -> http://127.0.0.1/db");
        assertThat(follower.pace().interval()).isEqualTo(Duration.ofSeconds(30));
    }

    @ParameterizedTest
    @CsvSource({"Memo,true", "draft,false", "Sketch,false"})
    void prunesUnlessAnotherReplicationWritesTheSameRows(String otherTarget, boolean prunes) {
        assertThat(followers("source=URL target=Draft other.source=URL2 other.target=" + otherTarget))
                .extracting("target.prune")
                .containsExactly(prunes, prunes);
    }

    private static List<Follower<?>> followers(String settings) {
        MockEnvironment environment = new MockEnvironment();
        for (String setting : settings.replace("URL", URL).split(" +", -1)) {
            String[] parts = setting.split("=", 2);
            environment.setProperty(
                    "sleep.replications." + (parts[0].startsWith("other.") ? "" : "r.") + parts[0], parts[1]);
        }
        new UnknownSettings(environment).refuseInEach("sleep.replications", ReplicationProperties.Replication.class);
        return new Replications(
                        Binder.get(environment)
                                .bindOrCreate("sleep", ReplicationProperties.class)
                                .replications(),
                        app.bean(Database.class),
                        app.bean(Heads.class),
                        app.bean(Publisher.class),
                        app.bean(FeedCatalog.class),
                        app.context().getBeanProvider(DocumentBinder.class))
                .all();
    }
}
