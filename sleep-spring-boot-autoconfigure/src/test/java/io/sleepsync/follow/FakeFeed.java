package io.sleepsync.follow;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import org.springframework.web.util.UriComponentsBuilder;

/** A feed on loopback whose order, documents and faults a test dictates. */
final class FakeFeed implements AutoCloseable {

    private record Row(long seq, String json) {}

    /** Answers the next requests in place of the feed. */
    final Queue<HttpHandler> faults = new ConcurrentLinkedQueue<>();

    final List<HttpExchange> requests = new CopyOnWriteArrayList<>();

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;
    private final Map<String, Row> rows = new LinkedHashMap<>();
    private long head;
    private int log = 1;
    private boolean behind;

    FakeFeed() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            requests.add(exchange);
            HttpHandler fault = faults.poll();
            (fault == null ? (HttpHandler) this::changes : fault).handle(exchange);
        });
        server.start();
    }

    static HttpHandler answer(int status, String body, String... headers) {
        return exchange -> {
            for (int i = 0; i < headers.length; i += 2) {
                exchange.getResponseHeaders().add(headers[i], headers[i + 1]);
            }
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(body.getBytes(UTF_8));
            exchange.close();
        };
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/feed";
    }

    /** Single quotes in the document stand for double ones. */
    FakeFeed put(Object id, String document) {
        return add(id, "\"doc\":" + document.replace('\'', '"'));
    }

    FakeFeed delete(Object id) {
        return add(id, "\"deleted\":true");
    }

    /** Makes several changes appear at once. */
    synchronized void atomically(Runnable changes) {
        changes.run();
    }

    /** Becomes another, empty log. */
    synchronized void reset() {
        rows.clear();
        anotherLog();
    }

    /** Becomes another log with the same rows. */
    synchronized void anotherLog() {
        log++;
        notifyAll();
    }

    synchronized void behind(boolean behind) {
        this.behind = behind;
    }

    synchronized String head() {
        return Long.toString(head);
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private synchronized FakeFeed add(Object id, String content) {
        String text = id.toString().replace("\"", "\\\"");
        rows.remove(text);
        rows.put(text, new Row(++head, "{\"seq\":" + head + ",\"id\":\"" + text + "\"," + content + "}"));
        notifyAll();
        return this;
    }

    private void changes(HttpExchange exchange) throws IOException {
        Map<String, String> query = UriComponentsBuilder.fromUri(exchange.getRequestURI())
                .build()
                .getQueryParams()
                .toSingleValueMap();
        try {
            page(query).handle(exchange);
        } catch (InterruptedException e) {
            exchange.close();
        }
    }

    @SuppressWarnings("WaitNotInLoop")
    private synchronized HttpHandler page(Map<String, String> query) throws InterruptedException {
        long since = query.get("since").equals("now") ? head : Long.parseLong(query.get("since"));
        if (since == head && query.containsKey("timeout")) {
            wait(Long.parseLong(query.get("timeout")));
        }
        List<Row> left = rows.values().stream().filter(row -> row.seq() > since).toList();
        List<Row> sent = left.subList(0, Math.min(left.size(), Integer.parseInt(query.get("limit"))));
        long last =
                sent.size() == left.size() ? head : sent.get(sent.size() - 1).seq();
        String body = "{\"results\":[" + sent.stream().map(Row::json).collect(Collectors.joining(",\n"))
                + "],\"last_seq\":" + last + ",\"pending\":" + (left.size() - sent.size()) + "}";
        return answer(200, body, "Sleep-Log-Id", "log" + log, "Sleep-Behind", String.valueOf(behind));
    }
}
