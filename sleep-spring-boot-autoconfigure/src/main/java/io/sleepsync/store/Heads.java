package io.sleepsync.store;

import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** How readers learn where feeds end. No method blocks, and callbacks run on shared threads, so must not either. */
public interface Heads {

    /**
     * A state that includes every commit that returned before this call, on any instance, or after 2 s the best there
     * is. Concurrent callers share one query. It fails if the database does not answer.
     */
    CompletableFuture<Fresh> fresh(Feed feed);

    /**
     * Calls the listener soon with the feed's state, and again whenever that changes, on whichever instance. States
     * arrive in order; some may be left out. While anyone watches, the feed is published and polled more eagerly.
     */
    Watch watch(Feed feed, Consumer<FeedState> listener);

    /** Says that the caller has committed a change of this feed's state, so that watchers need not wait for a poll. */
    void changed(Feed feed);

    /**
     * A feed's state for one reader.
     *
     * @param behind whether earlier commits, or a backfill, are still on their way
     */
    record Fresh(FeedState state, boolean behind) {}

    /** Ends a {@link #watch}. */
    interface Watch extends AutoCloseable {
        @Override
        void close();
    }
}
