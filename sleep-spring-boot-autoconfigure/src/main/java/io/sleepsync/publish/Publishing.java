package io.sleepsync.publish;

import io.sleepsync.store.Database;
import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedCatalog;
import io.sleepsync.store.FeedState;
import io.sleepsync.store.Feeds;
import io.sleepsync.store.Heads;
import io.sleepsync.store.Key;
import io.sleepsync.store.Pending;
import io.sleepsync.store.Publisher;
import io.sleepsync.store.Round;
import io.sleepsync.store.ScanProgress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;

/** Runs the publishers and scans of all feeds on six threads, however many feeds there are. */
public final class Publishing implements Heads, Publisher, SmartLifecycle {

    /**
     * The settings that publishing follows.
     *
     * @param scanInterval the least pause between periodic scans
     * @param retention how long history is kept
     * @param triggers whether triggers record keys, so that other programs' writes are worth polling for
     * @param poolSize the most connections that the app's pool gives out
     */
    public record Settings(Duration scanInterval, Duration retention, boolean triggers, int poolSize) {}

    /** Two rounds, a scan and the loader must leave a connection for the app, whose mappers may be waiting for it. */
    private static final int LEAST_POOL_TO_LOAD_AHEAD = 5;

    private final Workers publishers = new Workers("publish", 2);
    private final Workers loaders = new Workers("publish-ahead", 1);
    private final Workers scanners = new Workers("scan", 1);
    private final Workers poller = new Workers("poll", 1);
    private final Workers housekeeper = new Workers("housekeeping", 1);
    private final Map<Integer, FeedWatch> watches = new HashMap<>();
    private final Map<Integer, FeedRuntime> runtimes = new HashMap<>();
    private final Database database;
    private final StatusPoll poll;
    private final Housekeeping housekeeping;
    private volatile boolean running;
    private volatile boolean everStarted;

    public Publishing(Database database, FeedCatalog catalog, List<DocumentSource> sources, Settings settings) {
        this.database = database;
        LongAdder takenRows = new LongAdder();
        catalog.all().forEach(feed -> watches.put(feed.id(), new FeedWatch()));
        this.housekeeping =
                new Housekeeping(database, catalog.all(), runtimes, this::journaling, settings, takenRows, housekeeper);
        this.poll = new StatusPoll(
                new Feeds(database), watches, runtimes, poller, () -> settings.triggers() || housekeeping.othersRun());
        boolean loadAhead = settings.poolSize() >= LEAST_POOL_TO_LOAD_AHEAD && Round.canShareSnapshots(database);
        for (DocumentSource source : sources) {
            FeedWatch watch = watchOf(source.feed());
            runtimes.put(
                    source.feed().id(),
                    new FeedRuntime(
                            database,
                            source,
                            watch,
                            publishers,
                            loadAhead ? loaders : null,
                            scanners,
                            settings,
                            takenRows,
                            poll::now));
        }
    }

    @Override
    public synchronized void start() {
        if (running) {
            return;
        }
        for (FeedRuntime runtime : runtimes.values()) {
            // Covers what was written while no instance ran, and documents whose shape has changed.
            if (database.read(sql -> ScanProgress.load(sql, runtime.feed)).step() > 0) {
                new Pending(database).add(runtime.feed, List.of(Key.SCAN));
            }
        }
        List.of(loaders, publishers, scanners, poller, housekeeper).forEach(Workers::start);
        running = true;
        everStarted = true;
        // Capture must know who reads the journal before the app's first save.
        poll.poll();
        housekeeping.start();
    }

    @Override
    public synchronized void stop() {
        if (running) {
            running = false;
            List.of(housekeeper, scanners, publishers, loaders, poller).forEach(Workers::stop);
            poll.failReaders();
            housekeeping.stop();
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    /** Before the web server and the followers start, and until they have stopped. */
    @Override
    public int getPhase() {
        return 0;
    }

    @Override
    public CompletableFuture<Fresh> fresh(Feed feed) {
        FreshRead reader = new FreshRead(feed.id(), runtimes.get(feed.id()));
        poll.answer(reader);
        if (!running) {
            poll.failReaders();
        }
        return reader.answer;
    }

    @Override
    public Watch watch(Feed feed, Consumer<FeedState> listener) {
        Watch watch = watchOf(feed).add(listener);
        poll.now();
        return watch;
    }

    @Override
    public void changed(Feed feed) {
        poll.now();
    }

    @Override
    public void wake(Feed feed) {
        runtimeOf(feed).publisher.wake();
    }

    @Override
    public CompletableFuture<?> publish(Feed feed) {
        if (!running) {
            return CompletableFuture.completedFuture(false);
        }
        CompletableFuture<?> published = runtimeOf(feed).publisher.published(Long.MAX_VALUE);
        wake(feed);
        return published;
    }

    @Override
    public void expectOrigins(Feed feed) {
        runtimeOf(feed).rounds.expectOrigins();
    }

    @Override
    public void hurry(Feed feed) {
        runtimeOf(feed).publisher.hurry();
    }

    @Override
    public FeedState.Journaling journaling(Feed feed) {
        return watchOf(feed).journaling();
    }

    /** Starts now if the context has not got round to it yet. */
    public void startEarly() {
        if (!everStarted) {
            start();
        }
    }

    /** Runs once a second, in the background, and is told whether this is the newest instance. */
    public void addChore(Consumer<Boolean> chore) {
        housekeeping.addChore(chore);
    }

    /** Has the next requested scan of this feed start at once and run without pauses, if it runs on this instance. */
    public void skipScanPauses(Feed feed) {
        runtimeOf(feed).scanner.skipPauses();
    }

    /** Null for a feed that has no table, and so no publisher. */
    public @Nullable FeedReport report(Feed feed) {
        FeedRuntime runtime = runtimes.get(feed.id());
        return runtime == null
                ? null
                : new FeedReport(
                        runtime.publisher.lag(),
                        runtime.published.sum(),
                        runtime.foundByScan.sum(),
                        runtime.failing,
                        runtime.publisher.lastError(),
                        runtime.scanner.lastError());
    }

    private FeedWatch watchOf(Feed feed) {
        return Objects.requireNonNull(watches.get(feed.id()));
    }

    private FeedRuntime runtimeOf(Feed feed) {
        return Objects.requireNonNull(runtimes.get(feed.id()));
    }
}
