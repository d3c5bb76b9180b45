package io.sleepsync.operations;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.micrometer.core.instrument.MeterRegistry;
import io.sleepsync.DocumentMapper;
import io.sleepsync.Syncable;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.TestApp;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.annotation.Bean;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Health, metrics and the endpoint, in one app with Actuator. */
class OperationsTest {

    @Entity(name = "Dog")
    @Syncable(history = true)
    public static class Dog {
        @Id
        public long id;

        public String name;
    }

    static class Mappers {
        @Bean
        DocumentMapper<Dog> dogs() {
            return dog -> {
                if (dog.name.equals("unmappable")) {
                    throw new IllegalStateException("private detail");
                }
                return Map.of("name", dog.name);
            };
        }
    }

    private static final String HOOK = "\"follower\":\"subscriber.hook\"";
    private static final AtomicLong IDS = new AtomicLong();
    private static final List<String> received = new CopyOnWriteArrayList<>();
    private static volatile boolean peerIsDown;
    private static HttpServer peer;
    private static TestApp app;

    @BeforeAll
    static void start() throws IOException {
        peer = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        peer.createContext("/", exchange -> {
            try (exchange) {
                JsonNode message =
                        JsonMapper.shared().readTree(exchange.getRequestBody().readAllBytes());
                boolean down = peerIsDown;
                if (!down) {
                    message.get("changes")
                            .forEach(change ->
                                    received.add(change.at("/doc/name").asString("")));
                }
                exchange.sendResponseHeaders(down ? 503 : 204, -1);
            }
        });
        peer.start();
        app = withActuator(Db.POSTGRES)
                .properties(
                        "management.endpoint.sleep.access=unrestricted",
                        "management.endpoint.health.show-details=always",
                        "management.health.sleep.stalled-after=1s",
                        "sleep.subscribers.hook.feed=/dogs",
                        "sleep.subscribers.hook.callback=http://me:hunter2@127.0.0.1:"
                                + peer.getAddress().getPort())
                .start();
    }

    @AfterEach
    void endsHealthy() {
        eventually(() -> assertThat(health().get("status").asString()).isEqualTo("UP"));
    }

    @AfterAll
    static void stop() {
        app.close();
        peer.stop(0);
    }

    @Test
    void aStalledPublisherTakesTheAppDownAndShowsInTheMetrics() throws Exception {
        double published = meter("sleep.feed.published");
        try (Connection other = app.database().outside().getDataSource().getConnection();
                Statement statement = other.createStatement()) {
            other.setAutoCommit(false);
            statement.execute("update sleep_feed set head = head");
            save("waiting");

            eventually(
                    () -> assertThat(app.get("/actuator/health").statusCode()).isEqualTo(503));
            assertThat(health().get("details").toString()).contains("Feed /dogs has published nothing for");
            assertThat(meter("sleep.feed.lag")).isGreaterThanOrEqualTo(1);
            eventually(() -> assertThat(meter("sleep.feed.pending")).isPositive());
            assertThat(state().at("/feeds/0/pendingKeys").asLong()).isPositive();
        }
        eventually(() -> assertThat(meter("sleep.feed.published")).isGreaterThan(published));
    }

    @Test
    void aFailingDocumentDegradesAndOnlyTheEndpointSaysWhy() {
        long id = save("unmappable");

        assertDegraded("Feed /dogs cannot build 1 document(s)");
        assertThat(health().toString()).doesNotContain("private detail");
        assertThat(meter("sleep.feed.failing")).isEqualTo(1);
        assertThat(state().at("/feeds/0/failures/0").toString()).contains("\"id\":\"" + id + "\"", "private detail");
        app.tx(entities -> entities.find(Dog.class, id).name = "mended");
    }

    @Test
    void aDeadPeerLeavesTheAppUpAndItsBatchCanBeSkipped() {
        awaitDelivery("before");
        peerIsDown = true;
        save("poison");

        assertDegraded("Follower subscriber.hook has failed");
        eventually(() -> assertThat(meter("sleep.follower.failures")).isPositive());
        assertThat(meter("sleep.follower.lag")).isPositive();
        assertThat(state().toString()).contains("RETRYING", "503").doesNotContain("hunter2");
        run("skip", HOOK);
        eventually(() -> assertThat(state().at("/followers/0/lag").asLong()).isZero());
        peerIsDown = false;
        awaitDelivery("after");
        assertThat(received).doesNotContain("poison");
    }

    @Test
    void pausesResumesAndReplaysAFollower() {
        awaitDelivery("first");
        long since = app.json("/dogs/_changes").get("last_seq").asLong();
        run("pause", HOOK);
        assertDegraded("Follower subscriber.hook is paused");
        save("twice");
        eventually(() -> assertThat(state().at("/followers/0/lag").asLong()).isPositive());

        run("resume", HOOK);
        eventually(() -> assertThat(state().at("/followers/0/lag").asLong()).isZero());
        received.clear();
        run("replay", HOOK + ",\"since\":" + since);
        eventually(() -> assertThat(received).containsExactly("twice"));
    }

    @Test
    void scansAndResetsAFeed() {
        awaitDelivery("scanned");
        app.database().outside().update("insert into dog (id, name) values (?, 'outside')", IDS.incrementAndGet());
        run("Scan", "\"feed\":\"dogs/\"");
        eventually(() -> assertThat(received).contains("outside"));
        eventually(() -> assertThat(state().at("/feeds/0/scan/rows").asLong()).isEqualTo(IDS.get()));

        long cursor = state().at("/feeds/0/lastSeq").asLong();
        received.clear();
        run("reset", "\"feed\":\"/dogs\"");
        assertThat(app.get("/dogs/_changes?since=" + cursor).statusCode()).isEqualTo(410);
        eventually(() -> assertThat(received).contains("outside"));
    }

    @Test
    void countsWaitingClients() throws Exception {
        HttpRequest stream = HttpRequest.newBuilder(
                        URI.create(app.url("/dogs/_changes?feed=continuous&since=now&heartbeat=1000")))
                .build();
        InputStream body = TestApp.HTTP
                .send(stream, HttpResponse.BodyHandlers.ofInputStream())
                .body();
        eventually(() -> assertThat(meter("sleep.clients.waiting")).isEqualTo(1));
        body.close();
        eventually(() -> assertThat(meter("sleep.clients.waiting")).isZero());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            explode | {}                                          | 404 | The commands are
            scan    | {}                                          | 400 | needs "feed"
            reset   | {"feed":"/cats"}                            | 404 | The feeds are [/dogs]
            pause   | {"follower":"nobody"}                       | 404 | no follower named nobody
            skip    | {"follower":"subscriber.hook"}              | 409 | nothing to skip
            replay  | {"follower":"subscriber.hook"}              | 400 | needs "since"
            replay  | {"follower":"subscriber.hook","since":"x"}  | 400 | whole number
            replay  | {"follower":"subscriber.hook","since":"999999999999999999"} | 400 | ahead of this feed
            """)
    void refusesABadCommandAndSaysWhy(String command, String body, int status, String reason) {
        HttpResponse<String> answer = app.send("POST", "/actuator/sleep/" + command, body);

        assertThat(answer.statusCode()).isEqualTo(status);
        assertThat(JsonMapper.shared().readTree(answer.body()).get("error").asString())
                .contains(reason);
    }

    @Test
    void byDefaultTheEndpointOnlyShowsAndPeriodicScansCountWhatCaptureMissed() {
        try (TestApp plain = withActuator(Db.H2)
                .properties("sleep.scan.interval=200ms", "management.health.sleep.enabled=false")
                .start()) {
            assertThat(plain.send("POST", "/actuator/sleep/reset", "{\"feed\":\"/dogs\"}")
                            .statusCode())
                    .isEqualTo(404);
            assertThat(plain.context().containsBean("sleepHealthIndicator")).isFalse();
            eventually(() -> assertThat(plain.json("/actuator/sleep")
                            .at("/feeds/0/scan/requested")
                            .asBoolean())
                    .isFalse());

            plain.database().outside().update("insert into dog (id, name) values (1, 'outside')");
            eventually(() -> assertThat(meter(plain, "sleep.feed.uncaptured")).isEqualTo(1));
        }
    }

    private static TestApp.Builder withActuator(Db db) {
        return TestApp.on(db)
                .with(Dog.class, Mappers.class)
                .features(TestApp.Feature.ACTUATOR)
                .properties("management.endpoints.web.exposure.include=health,sleep");
    }

    private static long save(String name) {
        Dog dog = new Dog();
        dog.id = IDS.incrementAndGet();
        dog.name = name;
        return app.persist(dog).id;
    }

    private static void awaitDelivery(String name) {
        save(name);
        eventually(() -> assertThat(received).contains(name));
        eventually(() -> assertThat(state().at("/followers/0/lag").asLong()).isZero());
    }

    private static void run(String command, String members) {
        HttpResponse<String> answer = app.send("POST", "/actuator/sleep/" + command, "{" + members + "}");
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(204);
    }

    private static void assertDegraded(String problem) {
        eventually(() -> {
            assertThat(health().toString()).contains("DEGRADED", problem);
            assertThat(app.json("/actuator/health").get("status").asString()).isEqualTo("UP");
        });
    }

    private static JsonNode health() {
        return JsonMapper.shared().readTree(app.get("/actuator/health/sleep").body());
    }

    private static JsonNode state() {
        return app.json("/actuator/sleep");
    }

    private static double meter(String name) {
        return meter(app, name);
    }

    private static double meter(TestApp of, String name) {
        return of.bean(MeterRegistry.class)
                .get(name)
                .meter()
                .measure()
                .iterator()
                .next()
                .getValue();
    }

    private static void eventually(ThrowingRunnable assertion) {
        Awaitility.await().atMost(Duration.ofSeconds(90)).ignoreExceptions().untilAsserted(assertion);
    }
}
