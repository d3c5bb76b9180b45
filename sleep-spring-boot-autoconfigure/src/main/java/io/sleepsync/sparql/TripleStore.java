package io.sleepsync.sparql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.jena.query.ARQ;
import org.apache.jena.riot.resultset.ResultSetLang;
import org.apache.jena.riot.rowset.RowSetReader;
import org.apache.jena.sparql.engine.binding.Binding;
import org.apache.jena.sys.JenaSystem;

/** The SPARQL endpoint that we stand in front of. */
public final class TripleStore {

    static final String FORM = "application/x-www-form-urlencoded";
    static final String QUERY = "application/sparql-query";
    static final String UPDATE = "application/sparql-update";
    static final String EMPTY_UPDATE = "INSERT DATA {}";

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
        try {
            return http.send(request, BodyHandlers.ofInputStream());
        } catch (IOException e) {
            throw noAnswer(e, "");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw noAnswer(e, "");
        }
    }

    /** Runs a SELECT of our own. Its blank nodes are new ones, unrelated to those of any other answer. */
    List<Binding> select(String query) {
        HttpResponse<byte[]> answer;
        try {
            answer = exchange(queryRequest("")
                    .header("Content-Type", QUERY)
                    .header("Accept", "application/sparql-results+json")
                    .POST(BodyPublishers.ofString(query))
                    .build());
        } catch (IOException e) {
            throw noAnswer(e, " Nothing was written.");
        }
        if (answer.statusCode() != 200) {
            throw new Refusal(
                    answer.statusCode() == 400 ? 400 : 502,
                    "store_error",
                    "Nothing was written, since the store answered " + answer.statusCode()
                            + " when asked what the update would change: " + new String(answer.body(), UTF_8));
        }
        try {
            return RowSetReader.createReader(ResultSetLang.RS_JSON)
                    .read(new ByteArrayInputStream(answer.body()), ARQ.getContext())
                    .stream()
                    .toList();
        } catch (RuntimeException e) {
            throw new Refusal(
                    502,
                    "store_error",
                    "Nothing was written, since the store's answer is not a whole SPARQL result in JSON: "
                            + e.getMessage());
        }
    }

    HttpResponse<byte[]> update(String text) throws IOException {
        return exchange(updates.request("")
                .header("Content-Type", UPDATE)
                .POST(BodyPublishers.ofString(text))
                .build());
    }

    static Refusal noAnswer(Exception cause, String consequence) {
        return new Refusal(
                cause instanceof HttpTimeoutException ? 504 : 502,
                "store_unavailable",
                "The store did not answer (" + cause.getClass().getSimpleName() + ")." + consequence);
    }

    /** A request's own time limit ends with the headers; this one covers the body. */
    private HttpResponse<byte[]> exchange(HttpRequest request) throws IOException {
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
}
