package io.sleepsync.subscribe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.awaitility.core.ConditionFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Any number of subscribers on one loopback port, each under its name. */
final class Receiver implements AutoCloseable {

    /** Gives the status, and may block or set headers. */
    interface Answer {
        int to(HttpExchange exchange) throws InterruptedException;
    }

    record Post(HttpHeaders headers, String body, long nanos) {

        String id() {
            return headers.firstValue("webhook-id").orElseThrow();
        }

        boolean startsOver() {
            return headers.firstValue("Sleep-Resync").isPresent();
        }

        JsonNode json() {
            return JsonMapper.shared().readTree(body);
        }
    }

    /** One subscriber. */
    final class Hook {

        final List<Post> attempts = new CopyOnWriteArrayList<>();
        final List<Post> accepted = new CopyOnWriteArrayList<>();
        volatile Answer answer = exchange -> 204;
        private final String name;

        private Hook(String name) {
            this.name = name;
        }

        String url() {
            return prefix() + name;
        }

        /** Makes it a subscriber of a feed; each further setting is name=value. */
        String[] settings(String feed, String... more) {
            List<String> all = new CopyOnWriteArrayList<>(List.of("feed=" + feed, "callback=" + url()));
            all.addAll(List.of(more));
            return all.stream()
                    .map(setting -> "sleep.subscribers." + name + "." + setting)
                    .toArray(String[]::new);
        }

        String follower() {
            return "subscriber." + name;
        }

        void mend() {
            answer = exchange -> 204;
        }

        /** The elements of the accepted bodies, in the formats changes and triples. */
        List<JsonNode> changes() {
            return accepted.stream()
                    .map(Post::json)
                    .flatMap(body -> (body.isArray() ? body : body.path("changes")).valueStream())
                    .toList();
        }

        List<JsonNode> awaitChanges(int count) {
            return soon().until(this::changes, changes -> changes.size() >= count);
        }

        /** The names in the documents of at least so many changes. */
        List<String> awaitNames(int count) {
            return awaitChanges(count).stream()
                    .map(change -> change.at("/doc/name").asString())
                    .toList();
        }

        void awaitAttempts(int count) {
            soon().until(() -> attempts.size() >= count);
        }
    }

    private final Map<String, Hook> hooks = new ConcurrentHashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;

    Receiver() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/hooks/", this::receive);
        server.setExecutor(threads);
        server.start();
    }

    static ConditionFactory soon() {
        return await().pollInterval(Duration.ofMillis(10)).atMost(Duration.ofSeconds(30));
    }

    String prefix() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/hooks/";
    }

    Hook hook(String name) {
        return hooks.computeIfAbsent(name, Hook::new);
    }

    private void receive(HttpExchange exchange) throws IOException {
        try (exchange) {
            Hook hook = hook(exchange.getRequestURI().getPath().substring("/hooks/".length()));
            Post post = new Post(
                    HttpHeaders.of(exchange.getRequestHeaders(), (name, value) -> true),
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8),
                    System.nanoTime());
            Answer answer = hook.answer;
            hook.attempts.add(post);
            int status = answer.to(exchange);
            if (status / 100 == 2) {
                hook.accepted.add(post);
            }
            exchange.sendResponseHeaders(status, -1);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
