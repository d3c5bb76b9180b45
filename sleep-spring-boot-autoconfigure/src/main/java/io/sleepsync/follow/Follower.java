package io.sleepsync.follow;

import io.sleepsync.store.Cursor;

/**
 * A source joined to a target.
 *
 * @param name unique among all kinds, and the same on every instance
 * @param route says what it reads and where that goes, without credentials; if it changes, the follower starts over
 * @param start where a new follower begins
 */
public record Follower<T>(
        String name, Kind kind, String route, Cursor start, Pace pace, Source<T> source, Target<T> target) {

    /** What a follower is for. */
    public enum Kind {
        REPLICATION,
        SUBSCRIBER,
        ON_CHANGE
    }
}
