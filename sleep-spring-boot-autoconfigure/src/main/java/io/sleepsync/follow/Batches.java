package io.sleepsync.follow;

import io.sleepsync.store.Cursor;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** Reads the batch after a follower's checkpoint: at once, or when its {@link Pace} says so. */
record Batches<T>(Follower<T> follower, Progress progress, Halt halt) {

    /** Below the idle time-outs of common proxies. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(25);

    Batch<T> now() throws Exception {
        return now(follower.pace().maxItems());
    }

    Batch<T> now(int limit) throws Exception {
        return read(progress.checkpoint(), limit, Duration.ZERO);
    }

    /** Returns the first batch of the next run. Until then changes are only counted, so any number may wait. */
    Batch<T> whenDue() throws Exception {
        Pace pace = follower.pace();
        Batch<T> first = read(progress.checkpoint(), pace.maxItems(), LONGEST_WAIT);
        long seen = first.items().size();
        if (seen == 0 || seen + first.pending() >= pace.batchSize()) {
            return first;
        }
        long due = System.nanoTime() + pace.interval().toNanos();
        Batch<T> latest = first;
        while (seen + latest.pending() < pace.batchSize() && due - System.nanoTime() > 0) {
            latest = read(latest.end(), pace.maxItems(), Duration.ofNanos(due - System.nanoTime()));
            seen += latest.items().size();
        }
        return now();
    }

    /** Gives the target its turn first, and waits no longer than until its next. */
    private Batch<T> read(Cursor after, int limit, Duration wanted) throws Exception {
        Duration allowed = follower.target().tend(progress.inPlace());
        Duration wait = Collections.min(List.of(wanted, allowed, LONGEST_WAIT));
        halt.check();
        return follower.source().read(after, limit, wait.isNegative() ? Duration.ZERO : wait, halt);
    }
}
