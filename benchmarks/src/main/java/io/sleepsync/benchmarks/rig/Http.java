package io.sleepsync.benchmarks.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The one client for us and the peers. It blocks and keeps connections open, so it adds little to what it times. */
public final class Http {

    private static final String JSON = "application/json";

    private Http() {}

    public static JsonNode json(String url) throws IOException {
        return JsonMapper.shared().readTree(send("GET", url, null));
    }

    /** Sends JSON unless the headers, given as name, value, name, value, say otherwise. */
    public static byte[] send(String method, String url, @Nullable String body, String... headers) throws IOException {
        try (InputStream answer = open(method, url, body, headers).getInputStream()) {
            return answer.readAllBytes();
        }
    }

    /** Reads a whole feed answer without parsing it, checks its number of rows, and returns the milliseconds. */
    public static double readFeed(String url, long rows) throws IOException {
        long start = System.nanoTime();
        long lines = 0;
        try (InputStream answer = open("GET", url, null).getInputStream()) {
            byte[] buffer = new byte[1 << 16];
            for (int read = answer.read(buffer); read >= 0; read = answer.read(buffer)) {
                for (int i = 0; i < read; i++) {
                    lines += buffer[i] == '\n' ? 1 : 0;
                }
            }
        }
        double millis = Clock.millisSince(start);
        // Each row has a line, and the frame around them takes a few, as do CouchDB's keep-alives.
        Assert.state(lines > rows && lines <= rows + 20, url + " gave " + lines + " lines for " + rows + " rows");
        return millis;
    }

    static boolean isBehind(String url) throws IOException {
        HttpURLConnection connection = open("GET", url, null);
        try (InputStream answer = connection.getInputStream()) {
            answer.readAllBytes();
        }
        return connection.getHeaderField("Sleep-Behind") != null;
    }

    private static HttpURLConnection open(String method, String url, @Nullable String body, String... headers)
            throws IOException {
        HttpURLConnection connection =
                (HttpURLConnection) URI.create(url).toURL().openConnection();
        connection.setRequestMethod(method);
        connection.setReadTimeout((int) Clock.PATIENCE.toMillis());
        connection.setRequestProperty("Accept", JSON);
        if (body != null) {
            connection.setRequestProperty("Content-Type", JSON);
        }
        for (int i = 0; i < headers.length; i += 2) {
            connection.setRequestProperty(headers[i], headers[i + 1]);
        }
        if (body != null) {
            connection.setDoOutput(true);
            connection.getOutputStream().write(body.getBytes(UTF_8));
        }
        int status = connection.getResponseCode();
        if (status >= 400) {
            try (InputStream error = connection.getErrorStream()) {
                String reason = error == null ? "" : new String(error.readAllBytes(), UTF_8);
                throw new IOException(method + " " + url + " answered " + status + " " + reason);
            }
        }
        return connection;
    }
}
