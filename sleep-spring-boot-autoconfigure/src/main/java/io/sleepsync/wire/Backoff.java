package io.sleepsync.wire;

import java.time.Duration;

/** The pause before trying again: half a second, doubling to five minutes. */
public final class Backoff {

    private static final Duration FIRST = Duration.ofMillis(500);
    private static final Duration LONGEST = Duration.ofMinutes(5);

    private Backoff() {}

    /** The pause after this many failures in a row, counted from 1. */
    public static Duration after(int failures) {
        Duration doubled = FIRST.multipliedBy(1L << Math.min(failures - 1, 20));
        return doubled.compareTo(LONGEST) < 0 ? doubled : LONGEST;
    }

    /** As {@link #after(int)}, or longer if the peer asked for that. */
    public static Duration after(int failures, Throwable last) {
        Duration own = after(failures);
        return last instanceof RemoteFailure remote && remote.retryAfter().compareTo(own) > 0
                ? remote.retryAfter()
                : own;
    }
}
