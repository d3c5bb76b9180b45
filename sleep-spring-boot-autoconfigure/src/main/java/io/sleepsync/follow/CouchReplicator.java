package io.sleepsync.follow;

import io.sleepsync.store.Cursor;
import io.sleepsync.wire.FeedPage;
import io.sleepsync.wire.Remote;
import io.sleepsync.wire.RemoteFailure;
import io.sleepsync.wire.RemoteFeed;
import io.sleepsync.wire.Reply;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Only counts a source's changes, and has CouchDB's {@code _replicate} copy them: one request for each run. That notices
 * a reset by itself, since the source has lost its checkpoint.
 */
public final class CouchReplicator implements Source<Boolean>, Target<Boolean> {

    private static final Log log = LogFactory.getLog(CouchReplicator.class);

    /** CouchDB answers when the copy is done. If we give up first, it goes on from its own checkpoint next time. */
    private static final Duration LONGEST_RUN = Duration.ofHours(1);

    private static final int MAX_ANSWER = 1 << 20;

    private final Remote source;
    private final Remote target;
    private final Remote replicator;
    private final RemoteFeed feed;

    public CouchReplicator(Remote source, Remote target, Remote replicator, Duration timeout) {
        this.source = source;
        this.target = target;
        this.replicator = replicator;
        this.feed = new RemoteFeed(source, timeout);
    }

    /** One batch stands for all that waits, with a placeholder for each change. */
    @Override
    public Batch<Boolean> read(Cursor after, int limit, Duration wait, Halt halt) throws InterruptedException {
        return halt.interruptibly(() -> {
            FeedPage page = feed.read(after.seq(), after.logId(), limit, false, wait);
            FeedPage end = page.pending() == 0 ? page : feed.read("now", "", 1, false, Duration.ZERO);
            int count = (int) Math.min(page.rows().size() + page.pending(), Integer.MAX_VALUE);
            return new Batch<>(Collections.nCopies(count, true), new Cursor(end.lastSeq(), end.logId()), 0, false);
        });
    }

    @Override
    public void accept(Batch<Boolean> batch, Delivery delivery) throws InterruptedException {
        String from = batch.end().logId().isEmpty() ? source.url() : RemoteFeed.replicationUrl(source);
        byte[] request = JsonMapper.shared()
                .writeValueAsBytes(Map.of(
                        "source", Map.of("url", from, "headers", source.headers()),
                        "target", Map.of("url", target.url(), "headers", target.headers())));
        Reply reply = delivery.halt()
                .interruptibly(() -> replicator.send("POST", "", Map.of(), request, LONGEST_RUN, MAX_ANSWER));
        JsonNode result = succeeded(reply);
        long refused = result.at("/history/0/doc_write_failures").asLong(0);
        if (refused > 0 && !result.path("no_changes").asBoolean(false)) {
            log.warn(target + " refused " + refused + " document(s) from " + source
                    + ". CouchDB's log names them, and its replicator does not try them again.");
        }
    }

    private JsonNode succeeded(Reply reply) {
        try {
            JsonNode result = reply.orFail().json();
            if (!result.path("ok").asBoolean(false)) {
                throw reply.failure();
            }
            return result;
        } catch (RemoteFailure e) {
            throw new RemoteFailure(source.redact(target.redact(Reasons.describe(e))), e.status(), e.retryAfter());
        }
    }
}
