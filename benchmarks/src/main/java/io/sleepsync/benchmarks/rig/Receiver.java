package io.sleepsync.benchmarks.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import org.springframework.util.StringUtils;

/** A subscriber's callback, which counts how often a text occurs in what it is sent. */
public final class Receiver implements AutoCloseable {

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final Arrivals arrivals = new Arrivals();

    public Receiver(String counted) throws IOException {
        server.createContext("/", exchange -> {
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            arrivals.add(StringUtils.countOccurrencesOf(body, counted));
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        server.start();
    }

    /** The settings of an app that posts this feed's differences here, signed. */
    public String[] subscription(String feed, String format) {
        return new String[] {
            "sleep.subscribers.bench.feed=" + feed,
            "sleep.subscribers.bench.format=" + format,
            "sleep.subscribers.bench.differences=effective",
            "sleep.subscribers.bench.secret=whsec_" + Base64.getEncoder().encodeToString(new byte[32]),
            "sleep.subscribers.bench.callback=http://127.0.0.1:"
                    + server.getAddress().getPort() + "/"
        };
    }

    public Arrivals arrivals() {
        return arrivals;
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
