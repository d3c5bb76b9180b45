package io.sleepsync.store;

import org.jspecify.annotations.Nullable;

/**
 * What all instances know of a follower.
 *
 * @param route what it reads and where that goes; a checkpoint holds for one route only
 * @param term changes with each new owner and each command, which voids the checkpoints of work begun before
 * @param owner the instance whose lease has not run out; null if there is none
 * @param resyncing whether it is reading everything again, after its cursor was gone
 * @param lag about how many changes waited when it last looked
 * @param failures how many attempts in a row have failed
 * @param failedItems the size of the batch that the target last failed on; 0 if it has not
 */
public record FollowerRow(
        String name,
        String route,
        long term,
        @Nullable String owner,
        Mode mode,
        Cursor checkpoint,
        boolean resyncing,
        long lag,
        int failures,
        @Nullable String lastError,
        int failedItems) {

    /** Whether the follower may run. */
    public enum Mode {
        ACTIVE,
        PAUSED,
        NEEDS_RESYNC
    }
}
