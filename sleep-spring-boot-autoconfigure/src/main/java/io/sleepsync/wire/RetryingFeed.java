package io.sleepsync.wire;

import java.time.Duration;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Reads a remote feed for a caller that keeps only a {@code seq}: waits out outages, and notices another log. */
public final class RetryingFeed {

    private static final Log log = LogFactory.getLog(RetryingFeed.class);

    private final RemoteFeed feed;
    private final int pageSize;
    private final boolean documents;

    /** The log that gave the caller's cursors. */
    private volatile String logId = "";

    public RetryingFeed(RemoteFeed feed, int pageSize, boolean documents) {
        this.feed = feed;
        this.pageSize = pageSize;
        this.documents = documents;
    }

    /** Throws {@link RemoteFailure} at once if the peer refuses, and in an outage when the retries are used up. */
    public FeedPage read(String since, Duration wait, int retries) throws InterruptedException {
        for (int failures = 1; ; failures++) {
            try {
                FeedPage page = feed.read(since, logId, pageSize, documents, wait);
                logId = page.logId();
                return page;
            } catch (RemoteFailure e) {
                boolean outage = e.status() == 0 || e.status() == 408 || e.status() == 429 || e.status() >= 500;
                if (!outage || failures > retries) {
                    throw e;
                }
                Duration pause = Backoff.after(failures, e);
                log.warn(e.getMessage() + "; trying again in " + pause.toMillis() + " ms");
                Thread.sleep(pause.toMillis());
            }
        }
    }

    @Override
    public String toString() {
        return feed.toString();
    }
}
