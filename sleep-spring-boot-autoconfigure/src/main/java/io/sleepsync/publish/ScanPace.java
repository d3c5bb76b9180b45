package io.sleepsync.publish;

import io.sleepsync.store.ScanProgress;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Keeps a feed's scans to a share of one thread's time, so that the app keeps its speed. */
final class ScanPace {

    /** Pauses between passes, as multiples of the last pass's work. */
    private static final int AFTER_PERIODIC = 100;

    private static final int AFTER_REQUESTED = 9;
    private static final int WHEN_AWAITED = 1;

    private static final long LEAST_REQUESTED_PAUSE = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long UNPAUSED_WORK = TimeUnit.SECONDS.toNanos(1);

    private final long interval;
    private volatile boolean awaited;
    private volatile boolean skipNext;
    private boolean fullSpeed;
    private long work;
    private long lastPassWork;
    private long lastPassEnd = System.nanoTime() - LEAST_REQUESTED_PAUSE;
    private long nextStep = System.nanoTime();

    ScanPace(Duration interval) {
        this.interval = interval.toNanos();
    }

    void awaited() {
        awaited = true;
    }

    /** Makes the next pass start at once and run without pauses. */
    void skipPauses() {
        skipNext = true;
    }

    long nanosUntilPass(boolean requested) {
        long pause;
        if (!requested) {
            pause = Math.max(interval, lastPassWork * AFTER_PERIODIC);
        } else if (skipNext) {
            pause = 0;
        } else if (awaited) {
            pause = lastPassWork * WHEN_AWAITED;
        } else {
            // A long pass has paused between its steps already.
            pause = Math.max(LEAST_REQUESTED_PAUSE, Math.min(lastPassWork, UNPAUSED_WORK) * AFTER_REQUESTED);
        }
        return pause - (System.nanoTime() - lastPassEnd);
    }

    long nanosUntilStep() {
        return skipNext ? 0 : nextStep - System.nanoTime();
    }

    void passBegins(ScanProgress pass) {
        fullSpeed = skipNext || pass.isBackfill();
        skipNext = false;
        awaited = false;
        work = 0;
    }

    void stepTook(long nanos) {
        work += nanos;
        nextStep = System.nanoTime() + (fullSpeed || work < UNPAUSED_WORK ? 0 : 2 * nanos);
    }

    void passEnds() {
        // Work that somebody asked for at full speed is no reason to hold back the next request.
        lastPassWork = work;
        lastPassEnd = System.nanoTime() - (fullSpeed ? Math.min(work, UNPAUSED_WORK) * AFTER_REQUESTED : 0);
        nextStep = System.nanoTime();
    }
}
