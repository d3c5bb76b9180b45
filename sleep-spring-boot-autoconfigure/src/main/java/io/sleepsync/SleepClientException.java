package io.sleepsync;

import org.jspecify.annotations.Nullable;

/** A {@link SleepClient} could not read its feed. The message holds no credentials. */
public final class SleepClientException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final int status;

    SleepClientException(String message, int status, @Nullable Throwable cause) {
        super(message, cause);
        this.status = status;
    }

    /** The HTTP status of the refusal; 0 if no answer came, or one that cannot be read. */
    public int status() {
        return status;
    }
}
