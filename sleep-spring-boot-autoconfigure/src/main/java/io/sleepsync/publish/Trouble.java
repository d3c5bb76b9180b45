package io.sleepsync.publish;

import java.util.concurrent.TimeUnit;
import org.apache.commons.logging.Log;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;

/** Background work that is failing: when to try again, and one log line for the whole spell. */
final class Trouble {

    private static final long FIRST_DELAY = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long LONGEST_DELAY = TimeUnit.SECONDS.toNanos(2);

    private volatile @Nullable String lastError;
    private volatile long retryAt;
    private long delay;

    void report(Log log, String what, Throwable failure) {
        if (lastError == null) {
            log.warn(what + ", and it will try again.", failure);
            delay = FIRST_DELAY;
        }
        retryAt = System.nanoTime() + delay;
        delay = Math.min(LONGEST_DELAY, delay * 2);
        lastError = NestedExceptionUtils.getMostSpecificCause(failure).toString();
    }

    void clear() {
        lastError = null;
    }

    long nanosUntilRetry() {
        return lastError == null ? 0 : retryAt - System.nanoTime();
    }

    @Nullable
    String lastError() {
        return lastError;
    }
}
