package io.sleepsync;

/** A {@link SleepClient} could not read its feed. The message holds no credentials. */
public final class SleepClientException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final int status;

    SleepClientException(String message, int status) {
        super(message);
        this.status = status;
    }

    /** The HTTP status of the refusal; 0 if no answer came, or one that is not a feed. */
    public int status() {
        return status;
    }
}
