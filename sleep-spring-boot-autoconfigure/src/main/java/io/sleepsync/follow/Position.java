package io.sleepsync.follow;

import io.sleepsync.store.Cursor;

/**
 * Where a subscriber stands. A resync first copies the changelog up to {@code seq}. Rows that are written meanwhile
 * move out of that range and may be missed, so their journal entries are then sent as whole documents.
 *
 * @param seq the journal is read after this
 * @param mark while copying, the last row copied; while replacing, the last entry to send whole
 */
record Position(long seq, Phase phase, long mark) {

    enum Phase {
        COPYING,
        REPLACING,
        FOLLOWING
    }

    static Position following(long seq) {
        return new Position(seq, Phase.FOLLOWING, 0);
    }

    static Position replacing(long seq, long through) {
        return seq < through ? new Position(seq, Phase.REPLACING, through) : following(seq);
    }

    static Position of(Cursor cursor) {
        String[] parts = cursor.seq().split(":", -1);
        long seq = Long.parseLong(parts[0]);
        return parts.length == 1
                ? following(seq)
                : new Position(seq, Phase.valueOf(parts[1]), Long.parseLong(parts[2]));
    }

    /** With its log's id, position 0 differs from {@link Cursor#START}, which asks for a resync. */
    Cursor in(String logId) {
        return new Cursor(phase == Phase.FOLLOWING ? Long.toString(seq) : seq + ":" + phase + ":" + mark, logId);
    }
}
