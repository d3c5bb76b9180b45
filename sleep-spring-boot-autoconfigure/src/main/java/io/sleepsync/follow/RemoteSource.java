package io.sleepsync.follow;

import io.sleepsync.store.Cursor;
import io.sleepsync.store.Daemons;
import io.sleepsync.wire.FeedPage;
import io.sleepsync.wire.LaterChanges;
import io.sleepsync.wire.RemoteFailure;
import io.sleepsync.wire.RemoteFeed;
import io.sleepsync.wire.RemoteRow;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads another app's feed or a CouchDB database. In a backlog it fetches the next page while one is being written. */
public final class RemoteSource implements Source<Document> {

    /** What the replication source of a feed takes in one request with room to spare. */
    private static final int REVISIONS_AT_ONCE = 500;

    private record Ahead(Cursor after, int limit, Future<Batch<Document>> batch) {}

    private final RemoteFeed feed;
    private final boolean revisions;
    private final ExecutorService fetcher;
    private @Nullable Ahead ahead;

    private RemoteSource(RemoteFeed feed, boolean revisions) {
        this.feed = feed;
        this.revisions = revisions;
        this.fetcher =
                new ThreadPoolExecutor(0, 1, 5, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), new Daemons("fetch"));
    }

    public static Source<Document> ofDocuments(RemoteFeed feed) {
        return new RemoteSource(feed.withOrigins(), false);
    }

    /** Gives documents in CouchDB's form, with their ancestry. */
    public static Source<Document> ofRevisions(RemoteFeed feed) {
        return new RemoteSource(feed, true);
    }

    @Override
    public Batch<Document> read(Cursor after, int limit, Duration wait, Halt halt) throws InterruptedException {
        Batch<Document> batch = halt.interruptibly(() -> take(after, limit, wait));
        if (batch.pending() > 0) {
            ahead = new Ahead(batch.end(), limit, fetcher.submit(() -> fetch(batch.end(), limit, Duration.ZERO)));
        }
        return batch;
    }

    /** CouchDB, which has no log id, reads each answer from a snapshot, so no row moves out of one. */
    @Override
    public Set<String> movedPast(Cursor cursor, List<String> ids, Halt halt) throws InterruptedException {
        return cursor.logId().isEmpty()
                ? Set.of()
                : halt.interruptibly(() -> new LaterChanges(feed, cursor.seq(), cursor.logId()).among(ids));
    }

    @Override
    public void rest() {
        if (ahead != null) {
            ahead.batch().cancel(true);
            ahead = null;
        }
    }

    private Batch<Document> take(Cursor after, int limit, Duration wait) throws InterruptedException {
        try {
            if (ahead != null && ahead.after().equals(after) && ahead.limit() == limit) {
                return ahead.batch().get();
            }
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        } finally {
            rest();
        }
        return fetch(after, limit, wait);
    }

    private Batch<Document> fetch(Cursor after, int limit, Duration wait) throws InterruptedException {
        int asked = revisions ? Math.min(limit, REVISIONS_AT_ONCE) : limit;
        FeedPage page = feed.read(after.seq(), after.logId(), asked, !revisions, wait);
        List<RemoteRow> rows = page.rows();
        if (revisions && !rows.isEmpty()) {
            if (page.logId().isEmpty()) {
                throw new RemoteFailure(feed + " is not a SLEEP feed. To copy one CouchDB database to another, with"
                        + " its conflicts and attachments, set replicate-url.");
            }
            rows = feed.withAncestry(rows);
        }
        int left = page.rows().size() - rows.size();
        String end = left == 0 ? page.lastSeq() : rows.get(rows.size() - 1).seq();
        List<Document> documents = rows.stream()
                .map(row -> new Document(
                        row.seq(), row.id(), row.deleted(), row.body(), Document.originOf(row.origin(), page.logId())))
                .toList();
        return new Batch<>(documents, new Cursor(end, page.logId()), page.pending() + left, page.behind());
    }
}
