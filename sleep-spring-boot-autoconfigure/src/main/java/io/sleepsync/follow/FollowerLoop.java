package io.sleepsync.follow;

import io.sleepsync.CursorGoneException;
import io.sleepsync.store.Database;
import io.sleepsync.store.FollowerRow;
import io.sleepsync.store.FollowerRow.Mode;
import io.sleepsync.wire.Backoff;
import io.sleepsync.wire.RemoteFailure;
import java.time.Duration;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;

/** One follower for one term: hands batches to its target, resyncs when its cursor is gone, and backs off. */
final class FollowerLoop<T> implements Runnable {

    private static final Log log = LogFactory.getLog(FollowerLoop.class);
    private static final Duration RESYNC_POLL = Duration.ofMillis(500);

    private final Follower<T> follower;
    private final Halt halt;
    private final Progress progress;
    private final Batches<T> batches;
    private final BacklogLog backlog;

    private int failures;
    private @Nullable Batch<T> inHand;

    FollowerLoop(Follower<T> follower, Database database, FollowerRow term, Halt halt) {
        this.follower = follower;
        this.halt = halt;
        this.progress = new Progress(follower.source(), database, term, halt);
        this.batches = new Batches<>(follower, progress, halt);
        this.backlog = new BacklogLog(follower.name(), System::nanoTime);
        this.failures = term.failures();
    }

    @Override
    public void run() {
        try {
            while (true) {
                attempt();
            }
        } catch (InterruptedException | Progress.TermOver e) {
            log.debug("Follower " + follower.name() + " stops on this instance");
        } finally {
            follower.source().rest();
        }
    }

    private void attempt() throws InterruptedException {
        halt.check();
        try {
            follow(progress.load());
        } catch (InterruptedException | Progress.TermOver e) {
            throw e;
        } catch (Throwable e) {
            // Errors too: a target runs the app's code, and a thread that died would look healthy.
            halt.check();
            backOff(e);
        }
    }

    /** Follows from the stored checkpoint until something fails, or the cursor is gone. */
    private void follow(FollowerRow stored) throws Exception {
        follower.target().begin();
        try {
            if (stored.failedItems() > 0) {
                drain(batches.now(stored.failedItems()));
            } else if (stored.failures() > 0 && !stored.resyncing()) {
                drain(batches.now());
            }
            while (progress.resyncing()) {
                resync();
            }
            while (true) {
                drain(batches.whenDue());
            }
        } catch (CursorGoneException e) {
            if (inHand != null) {
                // The target's own, from some feed that it reads.
                throw e;
            }
            progress.beginResync(follower.target()::beginResync);
            log.warn("Follower " + follower.name() + " reads everything again: " + Reasons.describe(e));
            halt.sleep(RESYNC_POLL);
        }
    }

    private void drain(Batch<T> first) throws Exception {
        Batch<T> batch = first;
        deliver(batch);
        while (batch.pending() > 0) {
            batch = batches.now();
            deliver(batch);
        }
    }

    private void resync() throws Exception {
        Batch<T> batch = batches.now();
        boolean complete = batch.pending() == 0 && !batch.behind();
        if (isNews(batch) || !complete) {
            deliver(batch);
        }
        if (complete) {
            progress.finishResync(follower.target()::finishResync);
            failures = 0;
            log.info("Follower " + follower.name() + " has resynced");
        } else if (batch.pending() == 0) {
            halt.sleep(RESYNC_POLL);
        }
    }

    private void deliver(Batch<T> batch) throws Exception {
        if (isNews(batch) || failures > 0) {
            progress.advance(batch, delivery -> handOver(batch, delivery));
        }
        if (failures > 0) {
            log.info("Follower " + follower.name() + " works again");
            failures = 0;
        }
        backlog.delivered(batch.items().size(), batch.pending());
    }

    private void handOver(Batch<T> batch, Delivery delivery) throws Exception {
        if (!batch.items().isEmpty()) {
            inHand = batch;
            follower.target().accept(batch, delivery);
            inHand = null;
        }
    }

    private boolean isNews(Batch<T> batch) {
        return !batch.items().isEmpty() || !batch.end().equals(progress.checkpoint());
    }

    private void backOff(Throwable failure) throws InterruptedException {
        failures++;
        int pauseAfter = follower.pace().pauseAfter();
        boolean pause = inHand != null && pauseAfter > 0 && failures >= pauseAfter;
        Duration delay = pause ? Duration.ZERO : Backoff.after(failures, failure);
        String reason = Reasons.describe(failure);
        String next = pause ? "is paused" : "tries again in " + delay.toMillis() + " ms";
        boolean withTrace = failures == 1 && !(failure instanceof RemoteFailure);
        log.warn("Follower " + follower.name() + " failed and " + next + ": " + reason, withTrace ? failure : null);
        try {
            progress.fail(pause ? Mode.PAUSED : Mode.ACTIVE, reason, inHand);
        } catch (DataAccessException e) {
            log.debug("The failure could not be recorded", e);
        }
        inHand = null;
        halt.sleep(delay);
    }
}
