package io.sleepsync.publish;

import io.sleepsync.store.FeedState;
import io.sleepsync.store.FeedState.Journaling;
import io.sleepsync.store.Heads;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Hands one feed's states to its listeners in order, though they come from both rounds and polls. */
final class FeedWatch {

    private static final Log log = LogFactory.getLog(FeedWatch.class);

    private final List<Listener> listeners = new CopyOnWriteArrayList<>();
    private volatile Journaling journaling = Journaling.NONE;
    private volatile long rounds;
    private @Nullable FeedState state;

    /** Takes no lock, so that a listener may call it while holding a lock of its own. The next poll tells it the state. */
    Heads.Watch add(Consumer<FeedState> consumer) {
        Listener listener = new Listener(consumer);
        listeners.add(listener);
        return () -> listeners.remove(listener);
    }

    boolean isWatched() {
        return !listeners.isEmpty();
    }

    Journaling journaling() {
        return journaling;
    }

    long rounds() {
        return rounds;
    }

    synchronized void published(FeedState newState) {
        rounds = rounds + 1;
        if (state == null || newState.head() > state.head()) {
            tell(newState);
        }
    }

    /** A poll that a round has overtaken is stale. Otherwise even a lower head is true: a backup was restored. */
    synchronized void polled(FeedState newState, long roundsBeforePoll) {
        journaling = newState.journaling();
        boolean stale = state != null && rounds != roundsBeforePoll && newState.head() < state.head();
        tell(stale && state != null ? state : newState);
    }

    private void tell(FeedState newState) {
        state = newState;
        for (Listener listener : listeners) {
            if (!newState.equals(listener.told)) {
                listener.told = newState;
                try {
                    listener.consumer.accept(newState);
                } catch (RuntimeException e) {
                    log.warn("A listener of a feed failed", e);
                }
            }
        }
    }

    private static final class Listener {

        final Consumer<FeedState> consumer;

        @Nullable
        FeedState told;

        Listener(Consumer<FeedState> consumer) {
            this.consumer = consumer;
        }
    }
}
