package io.sleepsync;

import io.sleepsync.wire.FeedPage;
import io.sleepsync.wire.RemoteFailure;
import io.sleepsync.wire.RemoteFeed;
import io.sleepsync.wire.RemoteRow;
import io.sleepsync.wire.RetryingFeed;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.springframework.util.Assert;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;

/**
 * Reads one feed over HTTP: another app's, or a CouchDB database's. It needs no database and no Spring context, and
 * may be shared by threads. The caller keeps the checkpoint.
 *
 * <pre>{@code
 * SleepClient<Dog> dogs = SleepClient.builder("https://kennel.example/dogs").build(Dog.class);
 * dogs.follow(savedCheckpoint, page -> save(page.changes(), page.lastSeq()));
 * }</pre>
 *
 * @param <T> the type that documents are bound to
 */
public final class SleepClient<T> {

    private static final Duration LONG_POLL = Duration.ofSeconds(25);

    private final RetryingFeed feed;
    private final ObjectReader reader;
    private final int retries;

    private SleepClient(Builder builder, Class<T> type) {
        RemoteFeed remote = new RemoteFeed(RemoteFeed.locate(builder.url, builder.headers), builder.timeout);
        this.feed = new RetryingFeed(remote, builder.pageSize, type != Void.class);
        this.reader = builder.mapper.readerFor(type).without(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
        this.retries = builder.retries;
    }

    /**
     * Starts a client.
     *
     * @param url the feed's path or a CouchDB database; {@code user:password@} in it is sent as Basic authentication
     */
    public static Builder builder(String url) {
        return new Builder(url);
    }

    /**
     * Reads one page. It can be short although more is {@linkplain ChangePage#pending() pending}.
     *
     * @param since {@code "0"}, {@code "now"}, or a cursor from an earlier page
     * @throws CursorGoneException if the feed answers 410, or has been reset since this client last read it
     * @throws SleepClientException if the feed refuses the request, the retries are used up, or a document does not bind
     * @throws CancellationException if the thread is interrupted, which it then stays
     */
    public ChangePage<T> read(String since) {
        try {
            return read(since, Duration.ZERO, retries);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("Interrupted while reading " + feed);
        }
    }

    /** Hands over every page up to the end of the feed, and returns the cursor there. Throws as {@link #read} does. */
    public String catchUp(String since, Consumer<ChangePage<T>> handler) {
        String cursor = since;
        ChangePage<T> page;
        do {
            page = read(cursor);
            cursor = handOver(page, handler);
        } while (page.pending() > 0);
        return cursor;
    }

    /**
     * Hands over pages as changes come, on this thread, until it is interrupted; it then returns the cursor reached,
     * and the thread stays interrupted. An outage is retried without end. The handler's exceptions pass through.
     *
     * @throws CursorGoneException if the feed answers 410, or has been reset
     * @throws SleepClientException if the feed refuses the request, or a document does not bind
     */
    public String follow(String since, Consumer<ChangePage<T>> handler) {
        String cursor = since;
        try {
            if (cursor.equals("now")) {
                // Fixed at once, or a retry of the first long poll would start from a later "now".
                cursor = handOver(read(cursor, Duration.ZERO, Integer.MAX_VALUE), handler);
            }
            while (!Thread.currentThread().isInterrupted()) {
                cursor = handOver(read(cursor, LONG_POLL, Integer.MAX_VALUE), handler);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return cursor;
    }

    private String handOver(ChangePage<T> page, Consumer<ChangePage<T>> handler) {
        if (!page.changes().isEmpty()) {
            handler.accept(page);
        }
        return page.lastSeq();
    }

    private ChangePage<T> read(String since, Duration wait, int retriesAllowed) throws InterruptedException {
        try {
            FeedPage page = feed.read(since, wait, retriesAllowed);
            List<Change<T>> changes = page.rows().stream().map(this::bind).toList();
            return new ChangePage<>(changes, page.lastSeq(), page.pending(), page.behind());
        } catch (RemoteFailure e) {
            throw new SleepClientException(String.valueOf(e.getMessage()), e.status(), null);
        }
    }

    private Change<T> bind(RemoteRow row) {
        try {
            T doc = row.body() == null ? null : reader.readValue(row.body());
            return new Change<>(row.seq(), row.id(), row.deleted(), doc, List.of());
        } catch (JacksonException e) {
            throw new SleepClientException(
                    "The document " + row.id() + " of " + feed + " does not bind: " + e.getOriginalMessage(), 0, e);
        }
    }

    /** The settings of a client. */
    public static final class Builder {

        private final String url;
        private final Map<String, String> headers = new HashMap<>();
        private JsonMapper mapper = JsonMapper.shared();
        private Duration timeout = Duration.ofSeconds(60);
        private int pageSize = 1000;
        private int retries = 3;

        private Builder(String url) {
            this.url = url;
        }

        /** Adds a header to every request, such as {@code Authorization}. */
        public Builder header(String name, String value) {
            headers.put(name, value);
            return this;
        }

        /** Sets the mapper that binds documents. Unknown fields are always ignored. */
        public Builder mapper(JsonMapper mapper) {
            this.mapper = mapper;
            return this;
        }

        /** Sets how long one answer may take, apart from waiting for a change; 60 seconds by default. */
        public Builder timeout(Duration timeout) {
            Assert.isTrue(timeout.toMillis() > 0, "timeout must be positive");
            this.timeout = timeout;
            return this;
        }

        /** Sets the most changes in a page; 1,000 by default. */
        public Builder pageSize(int pageSize) {
            Assert.isTrue(pageSize > 0, "pageSize must be at least 1");
            this.pageSize = pageSize;
            return this;
        }

        /** Sets how often {@code read} and {@code catchUp} repeat a request in an outage; 3 by default. */
        public Builder retries(int retries) {
            Assert.isTrue(retries >= 0, "retries must not be negative");
            this.retries = retries;
            return this;
        }

        /**
         * Builds the client.
         *
         * @param type what documents are bound to; {@code Void.class} asks for ids and tombstones only
         * @throws IllegalArgumentException if the URL or a header is not valid
         */
        public <T> SleepClient<T> build(Class<T> type) {
            return new SleepClient<>(this, type);
        }
    }
}
