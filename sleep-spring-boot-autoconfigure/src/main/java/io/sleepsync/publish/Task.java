package io.sleepsync.publish;

import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Work that never runs twice at once, and always starts again after it is asked for. Many requests make one run. */
final class Task {

    private final Workers workers;
    private final Runnable work;
    private @Nullable Future<?> scheduled;
    private boolean wanted;
    private boolean running;
    private long dueAt;

    Task(Workers workers, Runnable work) {
        this.workers = workers;
        this.work = work;
    }

    synchronized void runWithin(long nanos) {
        long now = System.nanoTime();
        long due = now + Math.max(0, nanos);
        boolean onItsWay = running || (scheduled != null && !scheduled.isDone());
        if (wanted && onItsWay && dueAt - due <= 0) {
            return;
        }
        wanted = true;
        dueAt = due;
        if (!running) {
            schedule();
        }
    }

    private void schedule() {
        if (scheduled != null) {
            scheduled.cancel(false);
        }
        scheduled = workers.schedule(this::run, dueAt - System.nanoTime());
    }

    private void run() {
        synchronized (this) {
            if (running || !wanted) {
                return;
            }
            running = true;
            wanted = false;
            scheduled = null;
        }
        try {
            work.run();
        } finally {
            synchronized (this) {
                running = false;
                if (wanted) {
                    schedule();
                }
            }
        }
    }
}
