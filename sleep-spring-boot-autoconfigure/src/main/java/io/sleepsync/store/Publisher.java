package io.sleepsync.store;

import java.util.concurrent.CompletableFuture;

/** What capture and replications need of this instance's publisher. No method blocks. */
public interface Publisher {

    /** Says that keys were committed. */
    void wake(Feed feed);

    /** As {@link #wake}; completes when all that was committed before this call is published. */
    CompletableFuture<?> publish(Feed feed);

    /** Says that somebody waits, so the next round should not wait for more keys. */
    void hurry(Feed feed);

    /** Says that a replication writes the feed's entity. */
    void expectOrigins(Feed feed);

    /** Who reads the feed's journal, as last seen. */
    FeedState.Journaling journaling(Feed feed);
}
