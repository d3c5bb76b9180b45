package io.sleepsync.follow;

import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedState;
import io.sleepsync.store.Heads;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Lets a {@link Source} wait for a local feed, without a query of its own. */
final class HeadWait {

    private final Heads heads;
    private final Feed feed;
    private Heads.@Nullable Watch watch;
    private @Nullable FeedState latest;

    HeadWait(Heads heads, Feed feed) {
        this.heads = heads;
        this.feed = feed;
    }

    /**
     * The feed's state as soon as its head is past {@code seq}. After {@code wait}, a state that includes every commit
     * so far. Only the latter can be {@code behind}.
     */
    Heads.Fresh awaitPast(long seq, Duration wait, Halt halt) throws InterruptedException {
        if (watch == null) {
            watch = heads.watch(feed, this::changed);
        }
        return halt.interruptibly(() -> {
            FeedState past = statePast(seq, wait);
            return past == null ? fresh() : new Heads.Fresh(past, false);
        });
    }

    /** Stops watching, until the next wait. */
    void rest() {
        if (watch != null) {
            watch.close();
            watch = null;
        }
    }

    private Heads.Fresh fresh() throws InterruptedException {
        try {
            return heads.fresh(feed).get();
        } catch (ExecutionException e) {
            throw new IllegalStateException("The feed " + feed.path() + " cannot be read", e);
        }
    }

    private synchronized @Nullable FeedState statePast(long seq, Duration wait) throws InterruptedException {
        long deadline = System.nanoTime() + wait.toNanos();
        for (long left = wait.toNanos(); left > 0; left = deadline - System.nanoTime()) {
            if (latest != null && latest.head() > seq) {
                return latest;
            }
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        return null;
    }

    private synchronized void changed(FeedState state) {
        latest = state;
        notifyAll();
    }
}
