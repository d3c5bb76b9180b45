package io.sleepsync.follow;

import io.sleepsync.CursorGoneException;
import io.sleepsync.store.Cursor;
import io.sleepsync.store.Sql;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;

/** What a follower reads. Only {@link #seek} and {@link #lag} are called from other threads than the follower's. */
public interface Source<T> {

    /**
     * Reads the items after a cursor. After the target has failed, {@code limit} is the size of that batch, so a log
     * that only grows gives the same batch again, on any instance.
     *
     * @param wait how long to wait if there is nothing; returning early with no items is fine
     * @throws CursorGoneException if reading on would miss something
     */
    Batch<T> read(Cursor after, int limit, Duration wait, Halt halt) throws InterruptedException;

    /**
     * Those of these ids that a read up to the cursor may have missed, because their rows had moved past its end. Only
     * ids whose rows a later read will give may be named.
     */
    default Set<String> movedPast(Cursor cursor, List<String> ids, Halt halt) throws InterruptedException {
        return Set.of();
    }

    /** Runs in the transaction that stores a checkpoint. */
    default void passed(Sql sql, Cursor checkpoint) {}

    /** The cursor from which to replay, in the transaction that stores it. Throws if it cannot be read from. */
    default Cursor seek(Sql sql, String seq) {
        return new Cursor(seq, "");
    }

    /** About how many items follow the cursor, if that is cheap to tell. */
    default OptionalLong lag(Cursor after) {
        return OptionalLong.empty();
    }

    /** This instance stops reading, for now: lets go of what waiting needed. */
    default void rest() {}
}
