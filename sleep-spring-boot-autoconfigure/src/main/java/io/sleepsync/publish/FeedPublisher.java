package io.sleepsync.publish;

import io.sleepsync.publish.RoundRunner.Outcome;
import io.sleepsync.store.Feed;
import io.sleepsync.store.PendingRow;
import io.sleepsync.store.Round;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Decides when a feed's next round runs: at once when idle or awaited, and after a pause that gathers keys under load. */
final class FeedPublisher {

    private record Waiter(long through, CompletableFuture<Outcome> future) {}

    private static final Log log = LogFactory.getLog(FeedPublisher.class);
    private static final int PRUNE_EVERY = 4096;
    private static final long UNWATCHED_PAUSE = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long WATCHED_PAUSE = TimeUnit.MILLISECONDS.toNanos(5);

    private final Feed feed;
    private final RoundRunner rounds;
    private final BooleanSupplier watched;
    private final Consumer<Outcome> listener;
    private final Task task;
    private final Trouble trouble = new Trouble();
    private List<Waiter> waiters = new ArrayList<>();
    private volatile long gatherUntil = System.nanoTime();
    private volatile long outstandingSince;

    FeedPublisher(Feed feed, RoundRunner rounds, Workers workers, BooleanSupplier watched, Consumer<Outcome> listener) {
        this.feed = feed;
        this.rounds = rounds;
        this.watched = watched;
        this.listener = listener;
        this.task = new Task(workers, this::runRound);
    }

    void wake() {
        runIn(gatherUntil - System.nanoTime());
    }

    void hurry() {
        runIn(0);
    }

    private void runIn(long nanos) {
        if (outstandingSince == 0) {
            outstandingSince = System.nanoTime();
        }
        task.runWithin(Math.max(nanos, trouble.nanosUntilRetry()));
    }

    /** Completes once the rows up to this id that are committed by now are published. Somebody must start a round. */
    synchronized CompletableFuture<Outcome> published(long through) {
        Waiter waiter = new Waiter(through, new CompletableFuture<>());
        waiters.add(waiter);
        // While a round hangs, those who have given up would pile up.
        if (waiters.size() % PRUNE_EVERY == 0) {
            waiters.removeIf(other -> other.future().isDone());
        }
        return waiter.future();
    }

    /** How long keys have been waiting with no round finishing. */
    Duration lag() {
        long since = outstandingSince;
        return since == 0 ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - since);
    }

    @Nullable
    String lastError() {
        return trouble.lastError();
    }

    private void runRound() {
        List<Waiter> earlier = takeWaiters();
        Outcome outcome;
        try {
            outcome = rounds.run();
        } catch (RuntimeException | Error e) {
            retry(earlier, e);
            return;
        }
        trouble.clear();
        outstandingSince = 0;
        gatherUntil = System.nanoTime() + pauseAfter(outcome);
        listener.accept(outcome);
        for (Waiter waiter : earlier) {
            if (waiter.through() <= outcome.through()) {
                waiter.future().complete(outcome);
            }
        }
        putBack(earlier);
        if (!outcome.drained()) {
            hurry();
        }
    }

    private long pauseAfter(Outcome outcome) {
        // A larger round would cost no less for each row.
        if (outcome.changes() >= PendingRow.MAX_KEYS) {
            return 0;
        }
        if (!watched.getAsBoolean()) {
            return UNWATCHED_PAUSE;
        }
        // One transaction at a time is no load worth making a live client wait for.
        return outcome.pendingRows() > 1 ? WATCHED_PAUSE : 0;
    }

    private void retry(List<Waiter> earlier, Throwable failure) {
        if (Round.isConflict(failure)) {
            putBack(earlier);
        } else {
            earlier.forEach(waiter -> waiter.future().completeExceptionally(failure));
            trouble.report(log, "Feed " + feed.path() + " could not publish; its keys are kept", failure);
        }
        hurry();
    }

    private synchronized List<Waiter> takeWaiters() {
        List<Waiter> taken = waiters;
        waiters = new ArrayList<>();
        return taken;
    }

    private synchronized void putBack(List<Waiter> earlier) {
        earlier.stream().filter(waiter -> !waiter.future().isDone()).forEach(waiters::add);
    }
}
