package io.sleepsync.wire;

import java.time.Duration;

/** A peer did not answer, or not as it should. The message holds no credentials. */
public final class RemoteFailure extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final int status;
    private final Duration retryAfter;

    public RemoteFailure(String message) {
        this(message, 0, Duration.ZERO);
    }

    public RemoteFailure(String message, int status, Duration retryAfter) {
        super(message);
        this.status = status;
        this.retryAfter = retryAfter;
    }

    /** The HTTP status that is the failure; 0 if there is none. */
    public int status() {
        return status;
    }

    /** The least pause that the peer asked for; zero if none. */
    public Duration retryAfter() {
        return retryAfter;
    }
}
