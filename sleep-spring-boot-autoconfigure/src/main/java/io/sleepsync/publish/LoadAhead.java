package io.sleepsync.publish;

import io.sleepsync.store.Round;
import io.sleepsync.store.Sql;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Builds a round's next documents on a second connection, in the round's own snapshot, while the round writes. It is
 * only an offer: the round never waits for a thread or a connection, and does the work itself if that has not begun or
 * drags on.
 */
final class LoadAhead {

    private static final Log log = LogFactory.getLog(LoadAhead.class);

    /** Well short of the time after which PostgreSQL ends an idle round. */
    private static final long PATIENCE_SECONDS = 2;

    private final Round round;
    private final Function<Sql, LoadedRows> load;
    private final AtomicBoolean taken = new AtomicBoolean();
    private final CompletableFuture<@Nullable LoadedRows> loaded = new CompletableFuture<>();
    private @Nullable Future<?> offer;

    LoadAhead(Round round, Function<Sql, LoadedRows> load) {
        this.round = round;
        this.load = load;
    }

    void offerTo(Workers loaders) {
        round.shareSnapshot().ifPresent(snapshot -> offer = loaders.schedule(() -> loadIn(snapshot), 0));
    }

    private void loadIn(Round.Snapshot snapshot) {
        if (taken.get()) {
            return;
        }
        try {
            snapshot.read(sql -> {
                if (taken.compareAndSet(false, true)) {
                    try {
                        loaded.complete(load.apply(sql));
                    } catch (RuntimeException | Error e) {
                        loaded.completeExceptionally(e);
                    }
                }
            });
        } catch (RuntimeException e) {
            log.debug("A second connection could not join a round", e);
        }
    }

    LoadedRows get() {
        if (offer != null) {
            // Offers would pile up behind a thread that hangs.
            offer.cancel(false);
        }
        try {
            LoadedRows ahead = taken.compareAndSet(false, true)
                    ? null
                    : loaded.completeOnTimeout(null, PATIENCE_SECONDS, TimeUnit.SECONDS)
                            .join();
            return ahead == null ? load.apply(round.sql()) : ahead;
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
