package io.sleepsync.faults;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The subscriber. Each difference must lead from the row that it holds to the new one, so it notices any gap. */
final class Receiver implements AutoCloseable {

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Map<String, Integer> messages = new HashMap<>();
    private final Copy copy;
    private int repeats;
    private int resyncs;

    Receiver(Copy copy) throws IOException {
        this.copy = copy;
        server.createContext("/", this::receive);
        server.setExecutor(threads);
        server.start();
    }

    /** What the app needs in its settings to call this subscriber. */
    String[] settings() {
        return new String[] {
            "sleep.subscribers.test.feed=" + copy.feed,
            "sleep.subscribers.test.callback=http://127.0.0.1:"
                    + server.getAddress().getPort()
        };
    }

    synchronized int repeats() {
        return repeats;
    }

    synchronized int resyncs() {
        return resyncs;
    }

    private void receive(HttpExchange exchange) throws IOException {
        try (exchange) {
            take(
                    exchange.getRequestHeaders().getFirst("webhook-id"),
                    exchange.getRequestBody().readAllBytes());
            exchange.sendResponseHeaders(204, -1);
        }
    }

    private synchronized void take(String id, byte[] body) {
        Integer earlier = messages.putIfAbsent(id, Arrays.hashCode(body));
        if (earlier == null) {
            JsonNode message = JsonMapper.shared().readTree(body);
            if (message.has("resync")) {
                resyncs++;
                copy.clear();
            }
            message.get("changes").forEach(this::apply);
        } else if (earlier == Arrays.hashCode(body)) {
            repeats++;
        } else {
            copy.violation("message " + id + " was repeated with another body");
        }
    }

    private void apply(JsonNode change) {
        Map<String, String> held = copy.apply(change);
        Map<String, String> before = new TreeMap<>(Copy.fields(change.path("doc")));
        before.keySet().removeAll(Copy.fields(change.path("inserts")).keySet());
        before.putAll(Copy.fields(change.path("deletes")));
        if (!before.equals(held == null ? Map.of() : held)) {
            copy.violation("held " + held + " when it was sent " + change);
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
