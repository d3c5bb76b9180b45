package io.sleepsync.subscribe;

import static io.sleepsync.subscribe.Receiver.soon;
import static io.sleepsync.subscribe.SubscriptionRoutesTest.json;
import static io.sleepsync.subscribe.SubscriptionRoutesTest.subscribe;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sleepsync.Syncable;
import io.sleepsync.follow.Followers;
import io.sleepsync.subscribe.Receiver.Hook;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.TestApp;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetails;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;
import org.springframework.security.web.SecurityFilterChain;
import tools.jackson.databind.JsonNode;

class SubscriptionAccessTest {

    private static Receiver receiver;
    private static TestApp app;

    @BeforeAll
    static void start() {
        receiver = new Receiver();
        app = TestApp.on(Db.H2)
                .with(Dog.class, Note.class, Memo.class, Security.class)
                .features(TestApp.Feature.SECURITY)
                .properties(
                        "sleep.subscriptions.allowed-callbacks=" + receiver.prefix(),
                        "sleep.subscriptions.max-per-caller=2")
                .start();
    }

    @AfterAll
    static void stop() {
        app.close();
        receiver.close();
    }

    @Test
    void aCallerHearsOnlyOfItsOwnPartition() {
        Hook hook = receiver.hook("ann");
        String route = "/users/ann/notes/_subscriptions";
        assertThat(subscribe(app, route, hook, "").statusCode()).isEqualTo(401);
        json(subscribe(app, route, hook, "", as("bob")), 403);
        String id =
                json(subscribe(app, route, hook, "", as("ann")), 201).path("id").asString();

        app.persist(new Note("bob's", "bob"));
        app.persist(new Note("ann's", "ann"));

        assertThat(hook.awaitNames(1)).containsExactly("ann's");
        assertThat(hook.accepted.get(0).json().path("feed").asString()).isEqualTo("/users/ann/notes");
        json(app.send("DELETE", "/users/bob/notes/_subscriptions/" + id, null, as("bob")), 404);
        json(subscribe(app, route, receiver.hook("second"), "", as("ann")), 201);
        json(subscribe(app, route, receiver.hook("third"), "", as("ann")), 429);
    }

    @Test
    void theRootRoutesObeyEachFeedsRuleAndTheUrlRules() {
        assertThat(registeredFeeds("bob")).containsExactly("/memos");
        assertThat(registeredFeeds("vet")).containsExactlyInAnyOrder("/memos", "/dogs");

        String id = app.json("/memos/_subscriptions", as("bob"))
                .at("/subscriptions/0/id")
                .asString();
        assertThat(app.json("/memos/_subscriptions", as("ann")).path("subscriptions"))
                .isEmpty();
        json(app.send("DELETE", "/memos/_subscriptions/" + id, null, as("ann")), 404);
        assertThat(app.send("DELETE", "/memos/_subscriptions/" + id, null, as("bob"))
                        .statusCode())
                .isEqualTo(204);
    }

    @Test
    void deliveryStopsWithTheRightAndGoesOnFromThereWhenItIsBack() {
        Hook hook = receiver.hook("cy");
        String route = "/dogs/_subscriptions";
        JsonNode made = json(subscribe(app, route, hook, "", as("cy")), 201);
        InMemoryUserDetailsManager users = app.bean(InMemoryUserDetailsManager.class);

        users.updateUser(user("cy", "USER"));
        app.persist(new Dog(1, "Rex"));
        awaitError(made, "may no longer read");
        assertThat(hook.attempts).isEmpty();

        users.updateUser(user("cy", "VET"));
        assertThat(json(subscribe(app, route, hook, "", as("cy")), 200).path("secret"))
                .isEqualTo(made.path("secret"));
        assertThat(hook.awaitNames(1)).containsExactly("Rex");
    }

    @Test
    void aRightThatCannotBeCheckedLaterExpiresUnlessItIsRenewed() {
        Hook hook = receiver.hook("dee");
        String route = "/memos/_subscriptions";
        JsonNode made = json(subscribe(app, route, hook, "", as("dee")), 201);
        assertThat(made.has("expires")).isTrue();
        app.persist(new Memo("first"));
        hook.awaitChanges(1);

        app.jdbc()
                .update(
                        "update sleep_subscription set expires_at = ? where name = ?",
                        System.currentTimeMillis() - 1,
                        follower(made));
        app.persist(new Memo("second"));
        awaitError(made, "expired");
        assertThat(hook.attempts).hasSize(1);

        json(subscribe(app, route, hook, "", as("dee")), 200);
        assertThat(hook.awaitNames(2)).containsExactly("first", "second");
    }

    private static List<String> registeredFeeds(String user) {
        return json(subscribe(app, "/registerForEffectiveDifferences", receiver.hook(user), "", as(user)), 200)
                .findValuesAsString("feed");
    }

    private static void awaitError(JsonNode subscription, String cause) {
        soon().untilAsserted(() -> assertThat(app.bean(Followers.class)
                        .status(follower(subscription))
                        .orElseThrow()
                        .lastError())
                .contains(cause));
    }

    private static String follower(JsonNode subscription) {
        return "subscriber." + subscription.path("id").asString();
    }

    private static String[] as(String user) {
        return new String[] {
            "Authorization", "Basic " + Base64.getEncoder().encodeToString((user + ":pw").getBytes(UTF_8))
        };
    }

    private static UserDetails user(String name, String role) {
        return User.withUsername(name).password("{noop}pw").roles(role).build();
    }

    static class Security {

        @Bean
        InMemoryUserDetailsManager users() {
            return new InMemoryUserDetailsManager(
                    user("ann", "USER"),
                    user("bob", "USER"),
                    user("dee", "USER"),
                    user("vet", "VET"),
                    user("cy", "VET"));
        }

        @Bean
        SecurityFilterChain chain(HttpSecurity http) {
            return http.authorizeHttpRequests(rules -> rules.requestMatchers("/dogs/**")
                            .hasRole("VET")
                            .anyRequest()
                            .authenticated())
                    .httpBasic(Customizer.withDefaults())
                    .build();
        }
    }

    @Entity(name = "Note")
    @Syncable(path = "/users/{owner}/notes", access = "#owner == authentication.name", document = Note.class)
    static class Note {
        @Id
        public String name;

        public String owner;

        Note() {}

        Note(String name, String owner) {
            this.name = name;
            this.owner = owner;
        }
    }

    /** Its rule needs the request. */
    @Entity(name = "Memo")
    @Syncable(path = "/memos", access = "authentication.details.remoteAddress == '127.0.0.1'", document = Memo.class)
    static class Memo {
        @Id
        public String name;

        Memo() {}

        Memo(String name) {
            this.name = name;
        }
    }
}
