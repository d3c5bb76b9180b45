package io.sleepsync.sparql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpResponse.BodySubscribers;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.jena.query.ARQ;
import org.apache.jena.riot.resultset.ResultSetLang;
import org.apache.jena.riot.rowset.RowSetReader;
import org.apache.jena.sparql.engine.binding.Binding;
import org.apache.jena.sys.JenaSystem;
import org.springframework.util.StreamUtils;

/** The SPARQL endpoint that we stand in front of. */
public final class TripleStore {

    static final String FORM = "application/x-www-form-urlencoded";
    static final String QUERY = "application/sparql-query";
    static final String UPDATE = "application/sparql-update";
    static final String EMPTY_UPDATE = "INSERT DATA {}";

    private static final int ERROR_BYTES_SHOWN = 4000;

    static {
        JenaSystem.init();
    }

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            // No body handler here blocks, and handing each step to another thread only adds latency.
            .executor(Runnable::run)
            .connectTimeout(Duration.ofSeconds(10))
            .build();
    private final Endpoint queries;
    private final Endpoint updates;
    private final Duration timeout;

    public TripleStore(Endpoint queries, Endpoint updates, Duration timeout) {
        this.queries = queries;
        this.updates = updates;
        this.timeout = timeout;
    }

    Duration timeout() {
        return timeout;
    }

    HttpRequest.Builder queryRequest(String parameters) {
        return queries.request(parameters).timeout(timeout);
    }

    /** Returns as soon as the answer's headers are there. */
    HttpResponse<InputStream> stream(HttpRequest request) {
        return stream(request, "");
    }

    /** Runs a SELECT of our own. Its blank nodes are new ones, unrelated to those of any other answer. */
    List<Binding> select(String query, Consumer<Binding> onRow) {
        HttpResponse<InputStream> answer = stream(
                queryRequest("")
                        .header("Content-Type", QUERY)
                        .header("Accept", "application/sparql-results+json")
                        .POST(BodyPublishers.ofString(query))
                        .build(),
                " Nothing was written.");
        try (InputStream body = answer.body()) {
            if (answer.statusCode() != 200) {
                throw new Refusal(
                        answer.statusCode() == 400 ? 400 : 502,
                        "store_error",
                        "Nothing was written, since the store answered " + answer.statusCode()
                                + " when asked what the update would change: "
                                + new String(body.readNBytes(ERROR_BYTES_SHOWN), UTF_8));
            }
            List<Binding> rows = new ArrayList<>();
            RowSetReader.createReader(ResultSetLang.RS_JSON)
                    .read(StreamUtils.nonClosing(body), ARQ.getContext())
                    .forEachRemaining(onRow.andThen(rows::add));
            // Only an answer that is read to its end leaves its connection open for the next.
            StreamUtils.drain(body);
            return rows;
        } catch (Refusal e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw new Refusal(
                    502,
                    "store_error",
                    "Nothing was written, since the store's answer is not a whole SPARQL result in JSON: "
                            + e.getMessage());
        }
    }

    /** Waits for the whole answer, since some stores send its head while they are still writing. */
    HttpResponse<byte[]> update(String text) throws IOException {
        HttpRequest request = updates.request("")
                .header("Content-Type", UPDATE)
                .POST(BodyPublishers.ofString(text))
                .build();
        CompletableFuture<HttpResponse<byte[]>> answer = http.sendAsync(request, BodyHandlers.ofByteArray());
        try {
            return answer.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
        } catch (TimeoutException e) {
            throw new HttpTimeoutException("No answer within " + timeout);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException(e);
        } finally {
            answer.cancel(true);
        }
    }

    static Refusal noAnswer(Exception cause, String consequence) {
        return new Refusal(
                cause instanceof HttpTimeoutException ? 504 : 502,
                "store_unavailable",
                "The store did not answer (" + cause.getClass().getSimpleName() + ")." + consequence);
    }

    private HttpResponse<InputStream> stream(HttpRequest request, String consequence) {
        try {
            return http.send(
                    request,
                    head -> BodySubscribers.mapping(
                            BodySubscribers.ofInputStream(), body -> new AnswerStream(body, timeout)));
        } catch (IOException e) {
            throw noAnswer(e, consequence);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw noAnswer(e, consequence);
        }
    }
}
