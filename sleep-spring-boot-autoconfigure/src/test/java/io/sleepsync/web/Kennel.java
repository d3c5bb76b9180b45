package io.sleepsync.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.sleepsync.Syncable;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.TestApp;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The app that a test class shares, one per database. It has a pool of 2, and advice that catches everything. */
final class Kennel implements BeforeAllCallback, AfterAllCallback {

    private final Map<Db, TestApp> apps = new EnumMap<>(Db.class);
    private ServerSocket silent;

    TestApp on(Db db) {
        return apps.computeIfAbsent(
                db,
                kind -> builder(kind)
                        .properties("sleep.subscriptions.allowed-callbacks=" + callback())
                        .start());
    }

    /** May be subscribed, but never answers. */
    String callback() {
        return "http://127.0.0.1:" + silent.getLocalPort() + "/hook/";
    }

    static TestApp.Builder builder(Db db) {
        return TestApp.on(db)
                .with(Dog.class, Note.class, Keeper.class, Dogs.class, CatchAll.class)
                .properties(
                        "spring.datasource.hikari.maximum-pool-size=2",
                        "spring.mvc.async.request-timeout=100ms",
                        "sleep.web.max-checkpoints=3");
    }

    @Override
    public void beforeAll(ExtensionContext context) throws IOException {
        silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    }

    @Override
    public void afterAll(ExtensionContext context) throws IOException {
        apps.values().forEach(TestApp::close);
        silent.close();
    }

    static long head(TestApp app, String feed) {
        return app.json(feed + "/_changes?since=now").get("last_seq").asLong();
    }

    /** Saves dogs, each published before the next, and returns the head before them. */
    static long add(TestApp app, String... ids) {
        long before = head(app, "/dogs");
        for (String id : ids) {
            app.persist(new Dog(id, "Rex"));
            head(app, "/dogs");
        }
        return before;
    }

    static void rename(TestApp app, String id, String name) {
        app.tx(entities -> entities.find(Dog.class, id).name = name);
        head(app, "/dogs");
    }

    static void remove(TestApp app, String id) {
        app.tx(entities -> entities.remove(entities.find(Dog.class, id)));
        head(app, "/dogs");
    }

    static List<String> ids(JsonNode rows) {
        return rows.valueStream().map(row -> row.path("id").asString()).toList();
    }

    static JsonNode parse(String json) {
        return JsonMapper.shared().readTree(json);
    }

    static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }

    static void assertRefused(HttpResponse<String> response, int status, String reason) {
        assertThat(response.statusCode())
                .as("%s: %s", response.uri(), response.body())
                .isEqualTo(status);
        assertThat(response.headers().firstValue("Content-Type").orElseThrow()).startsWith("application/json");
        assertThat(parse(response.body()).get("reason").asString()).contains(reason);
    }

    static void awaitWaiting(TestApp app, int clients) {
        FeedResponses responses = app.bean(FeedResponses.class);
        await().atMost(Duration.ofSeconds(30))
                .pollInterval(Duration.ofMillis(10))
                .untilAsserted(() -> assertThat(responses.waitingClients()).isEqualTo(clients));
    }

    @Entity(name = "Dog")
    @Syncable(history = true)
    static class Dog {
        @Id
        public String id;

        @Column(length = 3_000_000)
        public String name;

        @JsonProperty("_links")
        public String links = "reserved";

        Dog() {}

        Dog(String id, String name) {
            this.id = id;
            this.name = name;
        }
    }

    @Entity(name = "Note")
    @Syncable(path = "/users/{owner}/notes", document = Note.class)
    static class Note {
        @Id
        public String id;

        public String owner;

        Note() {}

        Note(String id, String owner) {
            this.id = id;
            this.owner = owner;
        }
    }

    @Entity(name = "Keeper")
    @Syncable
    static class Keeper {
        @Id
        public String id = "k";

        public String passwordHash = "secret";
    }

    @RestController
    static class Dogs {
        @GetMapping("/dogs/{id}")
        Dog one(@PathVariable("id") String id) {
            return new Dog(id, "from the app");
        }
    }

    @RestControllerAdvice
    static class CatchAll {
        @ExceptionHandler(Throwable.class)
        ResponseEntity<String> any() {
            return ResponseEntity.status(500).body("the app's advice");
        }
    }
}
