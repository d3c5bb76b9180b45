package io.sleepsync.follow;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Ends a follower's waits when it must stop. Its thread is interrupted only inside {@link #interruptibly}, since an
 * interrupt during JDBC closes an H2 database file under the app.
 */
public final class Halt {

    /** Blocks, and does not touch the database. */
    interface Wait<V> {
        V run() throws InterruptedException;
    }

    private boolean requested;
    private @Nullable Thread waiting;

    Halt() {}

    <V> V interruptibly(Wait<V> wait) throws InterruptedException {
        synchronized (this) {
            check();
            waiting = Thread.currentThread();
        }
        try {
            return wait.run();
        } finally {
            synchronized (this) {
                waiting = null;
                Thread.interrupted();
            }
        }
    }

    /** Throws if the follower must stop; for long work. */
    synchronized void check() throws InterruptedException {
        if (requested) {
            throw new InterruptedException();
        }
    }

    void sleep(Duration pause) throws InterruptedException {
        interruptibly(() -> {
            Thread.sleep(pause.toMillis());
            return true;
        });
    }

    synchronized void request() {
        requested = true;
        if (waiting != null) {
            waiting.interrupt();
        }
    }
}
