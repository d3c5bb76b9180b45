package io.sleepsync.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sleepsync.CursorGoneException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.json.JsonMapper;

/** Reads another app's feed, or a CouchDB database, in pages of bounded size. */
public final class RemoteFeed {

    /** Twice the largest document that CouchDB takes by default. */
    private static final int MAX_BYTES = 16 << 20;

    private static final int FIRST_LIMIT = 1000;
    private static final int SHRINK = 8;
    private static final Duration LEAST_POLL = Duration.ofMillis(250);

    private final Remote remote;
    private final Duration timeout;
    private final boolean origins;

    /** How many rows are likely to fit into one answer. */
    private volatile int fitting = FIRST_LIMIT;

    /** The time-out is for one answer, on top of any wait that was asked for. */
    public RemoteFeed(Remote remote, Duration timeout) {
        this(remote, timeout, false);
    }

    private RemoteFeed(Remote remote, Duration timeout, boolean origins) {
        this.remote = remote;
        this.timeout = timeout;
        this.origins = origins;
    }

    /** The same feed, asked for each row's origin. CouchDB ignores the question. */
    public RemoteFeed withOrigins() {
        return new RemoteFeed(remote, timeout, true);
    }

    /** The peer at a feed's URL, which people also type with the {@code /_changes} at its end. */
    public static Remote locate(String url, Map<String, String> headers) {
        return new Remote(url.strip().replaceFirst("/_changes/*(?=$|\\?)", ""), headers);
    }

    /** What CouchDB's replicator is given to read one of our feeds. */
    public static String replicationUrl(Remote feed) {
        return feed.resolve(replicationPath(feed)).toString();
    }

    /**
     * Reads up to {@code limit} rows, and fewer if they are large.
     *
     * @param logId the log that gave {@code since}; empty if that is not known
     * @param wait how long the peer may hold the request if it has no row
     * @throws CursorGoneException on 410, or if the peer's log is another one
     */
    public FeedPage read(String since, String logId, int limit, boolean documents, Duration wait)
            throws InterruptedException {
        while (true) {
            long start = System.nanoTime();
            int asked = Math.min(limit, fitting);
            String query = "&limit=" + asked
                    + (documents ? "&include_docs=true" : "")
                    + (origins ? "&origins=true" : "")
                    + (wait.isZero() ? "" : "&feed=longpoll&timeout=" + (wait.toMillis() + 1));
            Reply reply = changes(since, query, wait);
            if (reply.truncated()) {
                fitting = fewerThan(asked);
                continue;
            }
            FeedPage page = pageOf(reply, since, logId);
            if (page.rows().size() == fitting && reply.body().length < MAX_BYTES / SHRINK) {
                fitting = 2 * asked;
            }
            if (page.lastSeq().equals(since)) {
                if (!page.rows().isEmpty() || page.pending() > 0) {
                    throw new RemoteFailure(remote + " has more, but its last_seq did not move on from " + since
                            + ". Is there a cache in between that ignores the query?");
                }
                // A peer that is shutting down, or a cache, answers a long poll at once. Do not ask in a tight loop.
                TimeUnit.NANOSECONDS.sleep(
                        Math.min(wait.toNanos(), LEAST_POLL.toNanos()) - (System.nanoTime() - start));
            }
            return page;
        }
    }

    /**
     * The current revisions of the first of these rows, with their ancestry, from the feed's replication source. It
     * gives as many as fit into one answer, in order.
     */
    public List<RemoteRow> withAncestry(List<RemoteRow> rows) throws InterruptedException {
        String below = replicationPath(remote) + "/_bulk_get?revs=true";
        List<RemoteRow> asked = rows;
        while (true) {
            List<Map<String, String>> ids = asked.stream()
                    .map(row -> Map.of("id", CouchDocuments.escape(row.id())))
                    .toList();
            byte[] request = JsonMapper.shared().writeValueAsBytes(Map.of("docs", ids));
            Reply reply = remote.send("POST", below, Map.of(), request, timeout, MAX_BYTES);
            if (!reply.orFail().truncated()) {
                return revisions(asked, reply);
            }
            asked = asked.subList(0, fewerThan(asked.size()));
        }
    }

    @Override
    public String toString() {
        return remote.toString();
    }

    /** How many of the ids, a URL-encoded JSON array, have a row after the cursor. */
    long count(String since, String logId, String ids) throws InterruptedException {
        Reply reply = changes(since, "&limit=0&filter=_doc_ids&doc_ids=" + ids, Duration.ZERO);
        return pageOf(reply, since, logId).pending();
    }

    private Reply changes(String since, String query, Duration wait) throws InterruptedException {
        String below = "/_changes?since=" + URLEncoder.encode(since, UTF_8) + query;
        Reply reply = remote.send("GET", below, Map.of(), null, timeout.plus(wait), MAX_BYTES);
        if (reply.status() == 410 && resumes(since)) {
            throw new CursorGoneException(remote + " answered 410: " + reply.quote());
        }
        return reply.orFail();
    }

    private FeedPage pageOf(Reply reply, String since, String logId) {
        FeedPage page = FeedPage.of(remote, reply);
        if (resumes(since) && !logId.isEmpty() && !page.logId().isEmpty() && !logId.equals(page.logId())) {
            throw new CursorGoneException(remote + " has been reset or replaced since it gave since=" + since
                    + ". Read again from since=0 and remove what is not listed.");
        }
        return page;
    }

    /** From the start there is no cursor to lose, and reading everything again would not help. */
    private static boolean resumes(String since) {
        return !since.matches("0|now");
    }

    private List<RemoteRow> revisions(List<RemoteRow> asked, Reply reply) {
        List<RemoteRow> found = new ArrayList<>();
        try (JsonParser json = JsonMapper.shared().createParser(reply.body())) {
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                if (token == JsonToken.START_OBJECT && "ok".equals(json.currentName())) {
                    RemoteRow row = asked.get(found.size());
                    found.add(new RemoteRow(
                            row.seq(), row.id(), row.deleted(), FeedPage.cutObject(json, reply.body()), null));
                }
            }
        }
        if (found.size() != asked.size()) {
            throw new RemoteFailure(remote + " did not give every document that it had listed");
        }
        return found;
    }

    private static String replicationPath(Remote feed) {
        return feed.toString().matches(".*/_sync/db/*") ? "" : "/_sync/db";
    }

    private int fewerThan(int rows) {
        if (rows <= 1) {
            throw new RemoteFailure(remote + " has a document of more than " + (MAX_BYTES >> 20) + " MB");
        }
        return Math.max(1, rows / SHRINK);
    }
}
