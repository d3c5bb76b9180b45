package io.sleepsync.follow;

import io.sleepsync.store.Sql;
import java.util.List;
import java.util.Set;

/** What a {@link Target} needs to know of the follower that calls it. */
public interface Delivery {

    Halt halt();

    /** Whether the source is being read again from its start, after the cursor was gone. */
    boolean resyncing();

    /** Those of these ids that are still to come, although the source has been read to its end. */
    Set<String> stillToCome(List<String> ids) throws InterruptedException;

    /**
     * Stores the checkpoint in the target's own transaction, as its last statement. Throws if another instance has
     * taken over, or a command has come, so that the transaction rolls back.
     */
    void checkpoint(Sql sql);

    /** Throws as {@link #checkpoint} does, but leaves the checkpoint where it is. */
    void guard(Sql sql);
}
