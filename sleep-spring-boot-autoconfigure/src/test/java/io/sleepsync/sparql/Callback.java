package io.sleepsync.sparql;

import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A subscriber that keeps what it is told. */
final class Callback implements AutoCloseable {

    final List<JsonNode> bodies = new CopyOnWriteArrayList<>();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    Callback() throws IOException {
        server.createContext("/", exchange -> {
            try (exchange) {
                bodies.add(
                        JsonMapper.shared().readTree(exchange.getRequestBody().readAllBytes()));
                exchange.sendResponseHeaders(204, -1);
            }
        });
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/hook";
    }

    String[] settings(String name, String format) {
        String prefix = "sleep.subscribers." + name;
        return new String[] {prefix + ".feed=/sparql", prefix + ".callback=" + url(), prefix + ".format=" + format};
    }

    /** The objects of all triples told in the format triples, as +object or -object, once the given one is there. */
    List<String> awaitObjectsThrough(String last) {
        return await().pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofSeconds(40))
                .until(this::objects, objects -> objects.contains(last));
    }

    private List<String> objects() {
        List<String> objects = new CopyOnWriteArrayList<>();
        bodies.stream().flatMap(JsonNode::valueStream).forEach(change -> {
            change.at("/delta/deletes")
                    .forEach(triple -> objects.add("-" + triple.path("o").asString()));
            change.at("/delta/inserts")
                    .forEach(triple -> objects.add("+" + triple.path("o").asString()));
        });
        return objects;
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
