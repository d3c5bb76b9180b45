package io.sleepsync.store;

/**
 * A position in some feed.
 *
 * @param seq a number in our feeds, opaque in CouchDB's
 * @param logId the identity of the log that gave it; empty if that is not known
 */
public record Cursor(String seq, String logId) {

    public static final Cursor START = new Cursor("0", "");

    public static Cursor at(long seq) {
        return new Cursor(Long.toString(seq), "");
    }

    /** The position in a local feed. */
    public long number() {
        try {
            return Long.parseUnsignedLong(seq);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("A seq of this feed is a whole number from 0, not '" + seq + "'.", e);
        }
    }
}
