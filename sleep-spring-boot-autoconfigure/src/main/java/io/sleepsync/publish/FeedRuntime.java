package io.sleepsync.publish;

import io.sleepsync.publish.RoundRunner.Outcome;
import io.sleepsync.store.Database;
import io.sleepsync.store.Feed;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The publisher and the scanner of one feed on this instance. */
final class FeedRuntime {

    final Feed feed;
    final RoundRunner rounds;
    final FeedPublisher publisher;
    final FeedScanner scanner;
    final LongAdder published = new LongAdder();
    final LongAdder foundByScan = new LongAdder();
    volatile long failing;

    private final FeedWatch watch;
    private final LongAdder takenRows;

    FeedRuntime(
            Database database,
            DocumentSource source,
            FeedWatch watch,
            Workers publishers,
            @Nullable Workers loaders,
            Workers scanners,
            Publishing.Settings settings,
            LongAdder takenRows,
            Runnable onScanned) {
        this.feed = source.feed();
        this.watch = watch;
        this.takenRows = takenRows;
        this.rounds = new RoundRunner(database, source, loaders);
        this.publisher = new FeedPublisher(feed, rounds, publishers, watch::isWatched, this::roundCommitted);
        this.scanner = new FeedScanner(database, source, publisher, scanners, settings, onScanned);
    }

    private void roundCommitted(Outcome outcome) {
        watch.published(outcome.state());
        scanner.noteRequests(outcome.scansRequested());
        published.add(outcome.changes());
        foundByScan.add(outcome.foundByScan());
        takenRows.add(outcome.pendingRows());
    }
}
