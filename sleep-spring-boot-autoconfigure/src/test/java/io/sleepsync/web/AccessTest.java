package io.sleepsync.web;

import static io.sleepsync.web.Kennel.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sleepsync.Syncable;
import io.sleepsync.store.Feed;
import io.sleepsync.store.Partitioning;
import io.sleepsync.store.SetupException;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.TestApp;
import io.sleepsync.web.Kennel.Keeper;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.Id;
import jakarta.persistence.PersistenceContext;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpMethod;
import org.springframework.security.access.hierarchicalroles.RoleHierarchy;
import org.springframework.security.access.hierarchicalroles.RoleHierarchyImpl;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.context.HttpSessionSecurityContextRepository;
import org.springframework.stereotype.Component;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

class AccessTest {

    private static final String ANNS = "/users/ann/diaries";

    private static TestApp app;

    @BeforeAll
    static void start() {
        app = TestApp.on(Db.H2)
                .features(TestApp.Feature.SECURITY)
                .with(Diary.class, Secured.class, Own.class, Registry.class, Kennel.CatchAll.class)
                .properties(
                        "sleep.web.max-checkpoints=2",
                        "spring.datasource.hikari.maximum-pool-size=2",
                        "spring.mvc.hiddenmethod.filter.enabled=true")
                .start();
    }

    @AfterAll
    static void stop() {
        app.close();
    }

    @Test
    void theRuleCoversEveryRoute() {
        for (String route : List.of(
                "/_changes",
                "/_sync/",
                "/_sync/db",
                "/_sync/db/1",
                "/_sync/db/_all_docs",
                "/_sync/db/_local/x",
                "/_sync/db/_bulk_get",
                "/_sync/db/_changes",
                "/_sync/db/_ensure_full_commit",
                "/_sync/db/a/b",
                "/_subscriptions",
                "/_subscriptions/x")) {
            assertThat(app.send("HEAD", ANNS + route, null, as("bob")).statusCode())
                    .isEqualTo(403);
            for (String method : List.of("GET", "POST", "PUT", "DELETE")) {
                HttpResponse<String> anonymous = app.send(method, ANNS + route, null);
                assertRefused(anonymous, 401, "Log in");
                assertThat(anonymous.headers().allValues("WWW-Authenticate"))
                        .contains("Bearer", "Basic realm=\"Realm\"");
                assertRefused(app.send(method, ANNS + route, null, as("bob")), 403, "may not");
            }
        }
    }

    @Test
    void theRuleUsesPathVariablesBeansAndTheRoleHierarchy() {
        for (String user : List.of("ann", "friend", "admin")) {
            HttpResponse<String> response = app.get(ANNS + "/_changes", as(user));
            assertThat(response.statusCode()).as(user).isEqualTo(200);
            assertThat(response.headers().allValues("Cache-Control")).containsExactly("private, no-cache");
        }
    }

    @Test
    void urlRulesApplyAsWell() {
        assertThat(app.get("/users/banned/diaries/_changes", as("banned")).statusCode())
                .isEqualTo(403);
    }

    @Test
    void aUrlRuleOnGetAlsoCoversTheReadsThatUseOtherMethods() {
        String feed = "/users/friend/diaries";
        for (String route : List.of("/_changes", "/_sync/db/_bulk_get", "/_sync/db/_all_docs", "/_subscriptions")) {
            assertRefused(app.send("POST", feed + route, "{}", as("friend")), 403, "may not");
        }
        assertThat(app.send("HEAD", feed + "/_changes", null, as("friend")).statusCode())
                .isEqualTo(403);
        assertThat(app.send("POST", feed + "/_changes", "{}", as("admin")).statusCode())
                .isEqualTo(200);
    }

    @Test
    void noSpellingOfThePathReachesAnotherPartition() {
        app.persist(new Diary("private"));
        for (String writer : List.of(
                "bob/../ann",
                "bob/%2e%2e/ann",
                "ann/../bob",
                "ann;bob",
                "bob;writer=ann",
                "bob%2F..%2Fann",
                "%61nn",
                "ann%00")) {
            assertThat(app.get("/users/" + writer + "/diaries/_changes", as("bob"))
                            .body())
                    .doesNotContain("private");
        }
        assertThat(app.get("/users/%61nn/diaries/_changes", as("ann")).body()).contains("private");
    }

    @Test
    void aFormCannotPassForACheckpoint() {
        String[] headers = {as("ann")[0], as("ann")[1], "Content-Type", "text/plain"};
        assertRefused(
                app.send("POST", ANNS + "/_sync/db/_local/forged?_method=PUT", "{\"a\":\"=\"}", headers), 415, "json");
    }

    /** Open-in-view keeps the rule's connection until the handler returns, and here that is the whole pool. */
    @Test
    void aRuleThatQueriesDoesNotStarveTheRouteOfConnections() {
        for (String route : List.of("/_changes", "/_subscriptions")) {
            Supplier<Integer> ask =
                    () -> app.get(ANNS + route, as("registered")).statusCode();
            CompletableFuture<Integer> other = CompletableFuture.supplyAsync(ask);
            assertThat(List.of(ask.get(), other.join())).containsOnly(200);
        }
    }

    @Test
    void csrfProtectionLetsOnlyOurReadsAndCheckpointsPass() {
        assertThat(app.send("POST", ANNS + "/_changes", "{}", as("ann")).statusCode())
                .isEqualTo(200);
        assertThat(app.send("POST", ANNS + "/_sync/db/_bulk_get", "{\"docs\":[]}", as("ann"))
                        .statusCode())
                .isEqualTo(200);
        assertThat(app.send("POST", ANNS + "/_sync/db/_ensure_full_commit", null, as("ann"))
                        .statusCode())
                .isEqualTo(201);
        assertRefused(app.send("POST", "/_session", "name=ann"), 404, "Authorization");
        for (String own : List.of("/transfer", "/users/root/diaries/_changes")) {
            assertThat(app.send("POST", own, "{}", as("ann")).statusCode())
                    .as(own)
                    .isEqualTo(403);
        }
    }

    @Test
    void callersNeitherOverwriteNorEvictEachOthersCheckpoints() {
        String path = ANNS + "/_sync/db/_local/";
        app.send("PUT", path + "same", "{\"by\":\"ann\"}", as("ann"));
        for (String id : List.of("same", "second", "third")) {
            assertThat(app.send("PUT", path + id, "{\"by\":\"friend\"}", as("friend"))
                            .statusCode())
                    .isEqualTo(201);
        }

        assertThat(app.json(path + "same", as("ann")).get("by").asString()).isEqualTo("ann");
        assertRefused(app.get(path + "third", as("ann")), 404, "missing");
        assertRefused(app.get(path + "same", as("friend")), 404, "missing");
    }

    @Test
    void aStreamEndsWithItsToken() throws IOException {
        assertRefused(app.get(ANNS + "/_changes?feed=longpoll", "Authorization", "Bearer friend"), 401, "expired");
        try (Listener client = new Listener(
                app, ANNS + "/_changes?feed=continuous&since=now&heartbeat=true", "Authorization: Bearer ann")) {
            assertThat(client.head()).contains(" 200");
            assertThat(client.rest()).startsWith("{\"last_seq\":");
        }
    }

    @Test
    void aStreamShowsNothingAfterLogout() throws IOException {
        String cookie = app.get(ANNS + "/_sync/db", as("ann"))
                .headers()
                .firstValue("Set-Cookie")
                .orElseThrow()
                .split(";", -1)[0];
        try (Listener client =
                new Listener(app, ANNS + "/_changes?feed=continuous&since=now&heartbeat=true", "Cookie: " + cookie)) {
            assertThat(client.head()).contains(" 200");
            app.persist(new Diary("before"));
            assertThat(client.row().get("id").asString()).isEqualTo("before");

            app.get("/leave", "Cookie", cookie);
            app.persist(new Diary("after"));

            assertThat(client.rest()).startsWith("{\"last_seq\":");
        }
    }

    @Test
    void refusesRulesThatAreMissingOrCannotWork() {
        Map.of("", "access = \"permitAll\"", "hasRole(", "does not parse", "#ownr != 'x'", "no variable {ownr}")
                .forEach((rule, message) -> assertThatThrownBy(
                                () -> app.bean(Routes.class).access().validate(feed(rule)))
                        .isInstanceOf(SetupException.class)
                        .hasMessageContainingAll("Cat", message));
        assertThatThrownBy(() -> new OpenAccess().validate(feed("hasRole('A')")))
                .hasMessageContaining("nothing enforces");
    }

    @Test
    void startUpFailsForAFeedWithoutARule() {
        assertThatThrownBy(() -> TestApp.on(Db.H2)
                        .features(TestApp.Feature.SECURITY)
                        .with(Keeper.class)
                        .start()
                        .close())
                .hasStackTraceContaining("On Keeper, write @Syncable(access = ");
    }

    private static Feed feed(String rule) {
        return new Feed(0, "Cat", "/cats", void.class, Feed.Content.IDS, false, rule, true, Partitioning.NONE);
    }

    private static String[] as(String user) {
        byte[] credentials = (user + ":pw").getBytes(StandardCharsets.UTF_8);
        return new String[] {"Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials)};
    }

    @Entity(name = "Diary")
    @Syncable(
            path = "/users/{writer}/diaries",
            document = Diary.class,
            access = "#writer == authentication.name or @friends.contains(authentication.name) or hasRole('READER')"
                    + " or @registry.lists(authentication.name)")
    static class Diary {
        @Id
        public String id;

        public String writer = "ann";

        Diary() {}

        Diary(String id) {
            this.id = id;
        }
    }

    @Component("registry")
    public static class Registry {
        private final CyclicBarrier bothHoldAConnection = new CyclicBarrier(2);

        @PersistenceContext
        EntityManager entities;

        public boolean lists(String name) throws Exception {
            if (!name.equals("registered")) {
                return false;
            }
            entities.find(Diary.class, name);
            bothHoldAConnection.await(30, TimeUnit.SECONDS);
            return true;
        }
    }

    @RestController
    static class Own {
        @PostMapping({"/transfer", "/users/root/diaries/_changes"})
        String write() {
            return "done";
        }

        @GetMapping("/leave")
        void leave(HttpSession session) {
            session.invalidate();
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class Secured {
        @Bean
        SecurityFilterChain chain(HttpSecurity http) {
            return http.authorizeHttpRequests(rules -> rules.requestMatchers("/users/banned/**")
                            .denyAll()
                            .requestMatchers(HttpMethod.GET, "/users/friend/**")
                            .hasRole("ADMIN")
                            .anyRequest()
                            .permitAll())
                    .httpBasic(basic -> basic.securityContextRepository(new HttpSessionSecurityContextRepository()))
                    .oauth2ResourceServer(server -> server.jwt(Customizer.withDefaults()))
                    .build();
        }

        @Bean
        UserDetailsService users() {
            return name -> User.withUsername(name)
                    .password("{noop}pw")
                    .roles(name.equals("admin") ? "ADMIN" : "USER")
                    .build();
        }

        @Bean
        JwtDecoder shortLivedTokens() {
            return token -> Jwt.withTokenValue(token)
                    .header("alg", "none")
                    .subject(token)
                    .expiresAt(Instant.now().plusSeconds(token.equals("ann") ? 3 : -1))
                    .build();
        }

        @Bean
        static RoleHierarchy roles() {
            return RoleHierarchyImpl.fromHierarchy("ROLE_ADMIN > ROLE_READER");
        }

        @Bean
        Set<String> friends() {
            return new HashSet<>(List.of("friend"));
        }
    }
}
