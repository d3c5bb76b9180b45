package io.sleepsync.follow;

import io.sleepsync.wire.RemoteFailure;
import java.time.Duration;

/** Where a follower's batches go. All calls come from the follower's own thread. */
public interface Target<T> {

    /**
     * Takes a batch that has items. The checkpoint is stored on return, unless the target has done so in a transaction
     * of its own. Any exception means back-off and another try; a {@link RemoteFailure} can ask for a longer pause.
     */
    void accept(Batch<T> batch, Delivery delivery) throws Exception;

    /** This instance starts to deliver, or starts again after a failure. Another may have delivered meanwhile. */
    default void begin() {}

    /** Does the target's own work between batches, and returns how long the next call may wait. */
    default Duration tend(Delivery delivery) throws Exception {
        return Duration.ofDays(1);
    }

    /** The cursor is gone, so everything will be sent again. */
    default void beginResync(Delivery delivery) {}

    /**
     * Everything has been sent again, but for what is {@linkplain Delivery#stillToCome still to come}. This is repeated
     * until the checkpoint after it is stored.
     */
    default void finishResync(Delivery delivery) throws Exception {}
}
