package io.sleepsync.store;

/**
 * One post to a subscriber.
 *
 * @param from the subscriber's checkpoint before it
 * @param to its checkpoint once it has confirmed the post
 * @param changes how many the body holds
 */
public record Message(String id, Cursor from, Cursor to, int changes, byte[] body) {

    /** Whether it is the first of a resync. */
    public boolean startsOver() {
        return from.equals(Cursor.START);
    }
}
