package io.sleepsync.publish;

import io.sleepsync.store.Daemons;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Private background threads that can be stopped and started again, as a paused context is. */
final class Workers {

    private final String name;
    private final int threads;
    private volatile @Nullable ScheduledThreadPoolExecutor executor;

    Workers(String name, int threads) {
        this.name = name;
        this.threads = threads;
    }

    void start() {
        // Work that arrives during a stop is cancelled, or its task would wait for it even after the next start.
        ScheduledThreadPoolExecutor started = new ScheduledThreadPoolExecutor(
                threads, new Daemons(name), (work, pool) -> ((Future<?>) work).cancel(false));
        started.setRemoveOnCancelPolicy(true);
        started.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        executor = started;
    }

    /** Returns null, and does nothing, while stopped. */
    @Nullable
    Future<?> schedule(Runnable work, long nanos) {
        ScheduledThreadPoolExecutor running = executor;
        return running == null ? null : running.schedule(work, nanos, TimeUnit.NANOSECONDS);
    }

    /** Lets running work end by itself: an interrupt would make a file-backed H2 close its database. */
    void stop() {
        ScheduledThreadPoolExecutor running = executor;
        executor = null;
        if (running != null) {
            running.shutdown();
            try {
                running.awaitTermination(1, TimeUnit.SECONDS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
