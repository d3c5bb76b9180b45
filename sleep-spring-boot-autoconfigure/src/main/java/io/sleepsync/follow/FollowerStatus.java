package io.sleepsync.follow;

import io.sleepsync.store.FollowerRow;
import io.sleepsync.store.SetAside;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a follower is doing, whichever instance runs it.
 *
 * @param lag about how many changes wait
 * @param failures how many attempts in a row have failed
 * @param setAside how many documents the target has refused
 * @param refusals the first of those, by id
 */
public record FollowerStatus(
        String name,
        Follower.Kind kind,
        String route,
        State state,
        String checkpoint,
        long lag,
        int failures,
        @Nullable String lastError,
        long setAside,
        List<SetAside.Refusal> refusals) {

    /** What a follower is doing. */
    public enum State {
        /** Delivering, or waiting for changes. */
        RUNNING,
        /** Backing off after a failure. */
        RETRYING,
        /** Reading everything again, because its cursor was gone. */
        RESYNCING,
        /** Stopped at its checkpoint until it is resumed. */
        PAUSED,
        /** Stopped because its cursor is gone, until it is replayed from one that is not. */
        NEEDS_RESYNC;

        static State of(FollowerRow row) {
            return switch (row.mode()) {
                case PAUSED -> PAUSED;
                case NEEDS_RESYNC -> NEEDS_RESYNC;
                case ACTIVE -> row.failures() > 0 ? RETRYING : row.resyncing() ? RESYNCING : RUNNING;
            };
        }
    }
}
