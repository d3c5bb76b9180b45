package io.sleepsync;

/**
 * The cursor does not belong to this feed any more, as after a {@linkplain ChangeFeed#reset() reset}: HTTP's 410. Read
 * again from the start, and remove what is not listed.
 */
public final class CursorGoneException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    /** Creates the exception with a message that says why the cursor is gone. */
    public CursorGoneException(String message) {
        super(message);
    }
}
