package io.sleepsync.publish;

import io.sleepsync.store.FeedState;
import io.sleepsync.store.FeedStatus;
import io.sleepsync.store.Heads.Fresh;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One reader's wait for the commits that came before it: first for their keys, then for any scan that they requested. */
final class FreshRead {

    private static final long PATIENCE = TimeUnit.SECONDS.toNanos(2);

    /** A table that a scan gets through well within the reader's patience. */
    private static final long SMALL_TABLE_ROWS = 50_000;

    final int feedId;
    final CompletableFuture<Fresh> answer = new CompletableFuture<>();

    private final @Nullable FeedRuntime runtime;
    private final long arrived = System.nanoTime();
    private boolean timerSet;
    private volatile long scansNeeded = -1;

    FreshRead(int feedId, @Nullable FeedRuntime runtime) {
        this.feedId = feedId;
        this.runtime = runtime;
    }

    /**
     * Goes on with a status that was read after the reader arrived. No older one may answer it: its head could lie
     * before a cursor that the reader has from another instance.
     *
     * @param pollAgain asks for another call with a later status
     */
    void proceed(FeedStatus status, Consumer<FreshRead> pollAgain) {
        if (runtime == null) {
            answer.complete(new Fresh(status.state(), false));
        } else if (scansNeeded >= 0) {
            awaitScan(runtime, status, status.state(), pollAgain);
        } else if (status.newestPending() == 0) {
            scansNeeded = status.scansRequested();
            awaitScan(runtime, status, status.state(), pollAgain);
        } else {
            giveUpLater(status.state());
            FeedRuntime feed = runtime;
            feed.publisher.published(status.newestPending()).whenComplete((outcome, failure) -> {
                if (failure != null) {
                    answer.complete(new Fresh(status.state(), true));
                } else {
                    scansNeeded = outcome.scansRequested();
                    awaitScan(feed, status, outcome.state(), pollAgain);
                }
            });
            feed.publisher.hurry();
        }
    }

    private void awaitScan(FeedRuntime feed, FeedStatus status, FeedState state, Consumer<FreshRead> pollAgain) {
        if (status.scansServed() >= scansNeeded) {
            answer.complete(new Fresh(state, false));
        } else if (status.tableRows() > SMALL_TABLE_ROWS) {
            answer.complete(new Fresh(state, true));
        } else {
            giveUpLater(state);
            feed.scanner.awaited();
            pollAgain.accept(this);
        }
    }

    private synchronized void giveUpLater(FeedState state) {
        if (!timerSet) {
            timerSet = true;
            answer.completeOnTimeout(
                    new Fresh(state, true), PATIENCE - (System.nanoTime() - arrived), TimeUnit.NANOSECONDS);
        }
    }
}
