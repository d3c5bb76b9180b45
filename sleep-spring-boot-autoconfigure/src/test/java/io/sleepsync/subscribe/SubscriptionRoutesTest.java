package io.sleepsync.subscribe;

import static io.sleepsync.subscribe.Receiver.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.standardwebhooks.Webhook;
import io.sleepsync.follow.FollowerStatus;
import io.sleepsync.follow.Followers;
import io.sleepsync.subscribe.Receiver.Hook;
import io.sleepsync.subscribe.Receiver.Post;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.OnBothDatabases;
import io.sleepsync.testing.TestApp;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** In an app without Spring Security. */
class SubscriptionRoutesTest {

    private static final String DOGS = "/dogs/_subscriptions";
    private static final String ALLOWED = "sleep.subscriptions.allowed-callbacks=";

    private final Receiver receiver = new Receiver();

    @AfterEach
    void close() {
        receiver.close();
    }

    @OnBothDatabases
    void aSubscriptionStartsNowCountsOnceSurvivesItsInstanceAndCanBeRemoved(Db db) throws Exception {
        Hook hook = receiver.hook("one");
        TestApp.Builder builder = TestApp.on(db).with(Dog.class).properties(ALLOWED + receiver.prefix());
        try (TestApp other = builder.start()) {
            JsonNode made;
            try (TestApp app = builder.start()) {
                app.persist(new Dog(1, "before"));
                made = json(subscribe(app, DOGS, hook, ",'differences':'potential'"), 201);
                app.tx(em -> em.merge(new Dog(1, "before")));
                JsonNode again = json(subscribe(other, DOGS, hook, ",'differences':'Potential'"), 200);

                assertThat(again.path("id")).isEqualTo(made.path("id"));
                assertThat(again.has("secret")).isFalse();
                assertThat(hook.awaitChanges(1).get(0).path("seq").asInt()).isEqualTo(2);
                soon().until(() -> app.json(DOGS).at("/subscriptions/0/pending").asInt() == 0);
            }
            other.persist(new Dog(2, "after"));
            assertThat(hook.awaitNames(2)).containsExactly("before", "after");
            for (Post post : hook.accepted) {
                new Webhook(made.path("secret").asString()).verify(post.body(), post.headers());
            }

            String one = DOGS + "/" + made.path("id").asString();
            assertThat(other.json(DOGS).path("subscriptions")).hasSize(1);
            assertThat(other.json(one).path("callback").asString()).isEqualTo(hook.url());
            assertThat(other.json(one).has("secret")).isFalse();
            assertThat(other.send("DELETE", one, null).statusCode()).isEqualTo(204);
            assertThat(other.send("DELETE", one, null).statusCode()).isEqualTo(404);
            assertThat(other.bean(Followers.class).statuses()).isEmpty();
            assertThat(other.jdbc().queryForList("select * from sleep_journal_reader"))
                    .isEmpty();

            Hook late = receiver.hook("late");
            json(subscribe(other, DOGS, late, ",'since':0"), 201);
            assertThat(late.awaitNames(2)).containsExactly("before", "after");
        }
    }

    @Test
    void refusesWhatIsWrongOrTooMuchAndChecksTheAllowListAtDelivery() {
        Hook hook = receiver.hook("one");
        TestApp.Builder builder = TestApp.on(Db.H2)
                .with(Dog.class)
                .properties(ALLOWED + hook.url(), "sleep.subscriptions.max-per-feed=1");
        try (TestApp app = builder.start()) {
            Map.of(
                            ",'differences':'some'", "[effective, potential]",
                            ",'format':'xml'", "[changes, triples, typed-triples]",
                            ",'since':-1", "whole number",
                            ",'batch-size':0", "at least 1",
                            ",'interval':'soon'", "duration",
                            ",'diferences':'potential'", "unknown member",
                            ",", "not valid JSON")
                    .forEach((more, cause) -> assertThat(reason(subscribe(app, DOGS, hook, more), 400))
                            .contains(cause));
            assertThat(reason(app.send("POST", DOGS, "{}"), 400)).contains("callback");
            assertThat(reason(app.send("POST", DOGS, "{}", "Content-Type", "text/plain"), 415))
                    .contains("application/json");
            assertThat(reason(subscribe(app, DOGS, receiver.hook("one-more"), ""), 403))
                    .contains("allowed-callbacks");
            assertThat(reason(subscribe(app, DOGS, hook, ",'since':99"), 410)).contains("ahead");
            // A year and a second, which as milliseconds would pass.
            assertThat(reason(subscribe(app, DOGS, hook, ",'interval':31536001"), 400))
                    .contains("365 days");
            json(subscribe(app, DOGS, hook, ",'interval':31536000"), 201);
            assertThat(reason(subscribe(app, DOGS, receiver.hook("one/more"), ""), 429))
                    .contains("max-per-feed");
        }
        try (TestApp closed = builder.properties(ALLOWED).start()) {
            for (String route : new String[] {DOGS, "/registerForEffectiveDifferences"}) {
                assertThat(reason(subscribe(closed, route, hook, ""), 403)).contains("allowed-callbacks");
            }
            closed.persist(new Dog(1, "Rex"));
            soon().untilAsserted(() -> assertThat(closed.bean(Followers.class).statuses())
                    .extracting(FollowerStatus::lastError)
                    .containsExactly("The callback is no longer in sleep.subscriptions.allowed-callbacks."));
            assertThat(hook.attempts).isEmpty();
        }
    }

    @Test
    void theDeltaServicesRoutesAndFileSubscribeInTriples(@TempDir Path folder) throws Exception {
        Hook effective = receiver.hook("effective");
        Hook potential = receiver.hook("potential");
        Hook listed = receiver.hook("listed");
        Path file = Files.writeString(
                folder.resolve("subscribers.json"),
                "\uFEFF{\r\n\"potentials\": [\"%s\", \"%s\"]\r\n}\r\n".formatted(listed.url(), listed.url()));
        try (TestApp app = TestApp.on(Db.H2)
                .with(Dog.class)
                .properties(ALLOWED + receiver.prefix(), "SUBSCRIBERSFILE=" + file)
                .start()) {
            for (int twice = 0; twice < 2; twice++) {
                json(subscribe(app, "/registerForEffectiveDifferences", effective, ""), 200);
                json(subscribe(app, "/registerForPotentialDifferences", potential, ""), 200);
            }
            app.persist(new Dog(3, "Rex"));
            potential.awaitChanges(1);
            app.tx(em -> em.merge(new Dog(3, "Rex")));
            potential.awaitChanges(2);
            app.tx(em -> em.remove(em.find(Dog.class, 3L)));

            String rex = "[{'s':'/dogs/3','p':'name','o':'Rex'}]";
            JsonNode added = parse("{'graph':'/dogs','delta':{'inserts':" + rex + ",'deletes':[]}}");
            JsonNode removed = parse("{'graph':'/dogs','delta':{'inserts':[],'deletes':" + rex + "}}");
            assertThat(effective.awaitChanges(2)).containsExactly(added, removed);
            assertThat(potential.awaitChanges(3)).containsExactly(added, added, removed);
            assertThat(listed.awaitChanges(3)).containsExactly(added, added, removed);
            assertThat(app.bean(Followers.class).statuses()).hasSize(3);
        }
    }

    static HttpResponse<String> subscribe(TestApp app, String route, Hook hook, String more, String... headers) {
        return app.send("POST", route, ("{'callback':'" + hook.url() + "'" + more + "}").replace('\'', '"'), headers);
    }

    static JsonNode json(HttpResponse<String> response, int status) {
        assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
        return JsonMapper.shared().readTree(response.body());
    }

    private static String reason(HttpResponse<String> response, int status) {
        return json(response, status).path("reason").asString();
    }

    private static JsonNode parse(String json) {
        return JsonMapper.shared().readTree(json.replace('\'', '"'));
    }
}
