package io.sleepsync.faults;

import io.sleepsync.testing.TestApp;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.UnexpectedEndOfInputException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MappingIterator;
import tools.jackson.databind.json.JsonMapper;

/** A plain HTTP client of {@code _changes}, which goes on from its cursor after every failure. */
final class Reader implements AutoCloseable {

    static final String PAGING = "limit=500";
    static final String STREAMING = "feed=continuous&heartbeat=1000";

    private final ExecutorService thread = Executors.newSingleThreadExecutor();
    private final Copy copy;
    private final String url;

    Reader(Copy copy, String app, String mode) {
        this.copy = copy;
        this.url = app + copy.feed + "/_changes?include_docs=true&" + mode + "&since=";
        thread.submit(() -> {
            while (true) {
                Thread.sleep(read() ? 0 : 200);
            }
        });
    }

    /** Returns whether more is waiting. */
    private boolean read() throws InterruptedException {
        try {
            HttpResponse<InputStream> response = TestApp.HTTP.send(
                    HttpRequest.newBuilder(URI.create(url + copy.cursor())).build(),
                    HttpResponse.BodyHandlers.ofInputStream());
            try (InputStream body = response.body()) {
                if (response.statusCode() / 100 == 4) {
                    copy.violation("since=" + copy.cursor() + " was answered with " + response.statusCode());
                }
                return response.statusCode() == 200 && applyAll(body);
            }
        } catch (IOException | JacksonIOException | UnexpectedEndOfInputException e) {
            // An instance that stops or loses its database in the middle of an answer leaves the JSON unfinished.
            return false;
        } catch (RuntimeException e) {
            copy.violation("could not understand an answer: " + e);
            return false;
        }
    }

    /** A page is one JSON value, and a stream is many. */
    private boolean applyAll(InputStream body) {
        boolean more = false;
        MappingIterator<JsonNode> values =
                JsonMapper.shared().readerFor(JsonNode.class).readValues(body);
        while (values.hasNextValue()) {
            JsonNode value = values.nextValue();
            if (value.has("last_seq")) {
                value.path("results").forEach(copy::apply);
                copy.moveTo(value.get("last_seq").asLong());
                more = value.get("pending").asLong() > 0;
            } else {
                copy.apply(value);
            }
        }
        return more;
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
