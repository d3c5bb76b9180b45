package io.sleepsync.publish;

import io.sleepsync.store.Database;
import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedStatus;
import io.sleepsync.store.Feeds;
import io.sleepsync.store.Key;
import io.sleepsync.store.Pending;
import io.sleepsync.store.ScanProgress;
import io.sleepsync.store.ScanProgress.Phase;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Runs a feed's scans step by step, on the newest instance, and stores how far they have come. */
final class FeedScanner {

    private static final Log log = LogFactory.getLog(FeedScanner.class);

    private final Database database;
    private final Feed feed;
    private final ScanStep steps;
    private final FeedPublisher publisher;
    private final ScanPace pace;
    private final ScanLog scanLog;
    private final Runnable onFinish;
    private final Task task;
    private final Trouble trouble = new Trouble();

    private volatile boolean responsible;
    private volatile long requests;
    private volatile @Nullable ScanProgress progress;

    /** The publishing of the keys of the last two steps. Waiting for the older one keeps the queue short. */
    private CompletableFuture<?> older = CompletableFuture.completedFuture(true);

    private CompletableFuture<?> newer = older;

    FeedScanner(
            Database database,
            DocumentSource source,
            FeedPublisher publisher,
            Workers workers,
            Publishing.Settings settings,
            Runnable onFinish) {
        this.database = database;
        this.feed = source.feed();
        this.steps = new ScanStep(database, source);
        this.publisher = publisher;
        this.pace = new ScanPace(settings.scanInterval());
        this.scanLog =
                new ScanLog(feed, settings.triggers(), () -> database.read(sql -> source.countRows(sql.connection())));
        this.onFinish = onFinish;
        this.task = new Task(workers, this::tick);
    }

    void setResponsible(boolean newest) {
        responsible = newest;
        task.runWithin(0);
    }

    boolean isResponsible() {
        return responsible;
    }

    void noteRequests(long count) {
        if (count != requests) {
            requests = count;
            task.runWithin(0);
        }
    }

    /** A reader waits for the requested pass. */
    void awaited() {
        pace.awaited();
        task.runWithin(0);
    }

    void skipPauses() {
        pace.skipPauses();
    }

    @Nullable
    String lastError() {
        return trouble.lastError();
    }

    private void tick() {
        if (!responsible) {
            progress = null;
            return;
        }
        try {
            if (trouble.nanosUntilRetry() <= 0) {
                proceed();
                trouble.clear();
                return;
            }
        } catch (RuntimeException | Error e) {
            trouble.report(log, "The scan of feed " + feed.path() + " failed", e);
            progress = null;
            older = CompletableFuture.completedFuture(true);
            newer = older;
        }
        task.runWithin(trouble.nanosUntilRetry());
    }

    private void proceed() {
        ScanProgress now = progress == null ? database.read(sql -> ScanProgress.load(sql, feed)) : progress;
        progress = now;
        boolean requested = requests > now.served();
        // A periodic pass owes nobody anything, so a request need not wait for its end.
        boolean starting = now.phase() == Phase.IDLE || (now.isPeriodic() && requested);
        long wait = starting ? pace.nanosUntilPass(requested) : pace.nanosUntilStep();
        if (wait > 0) {
            task.runWithin(wait);
        } else if (isPublished(older)) {
            if (starting) {
                begin(now);
            } else {
                step(now);
            }
        }
    }

    private void begin(ScanProgress last) {
        ScanProgress begun = last.begin(status().scansRequested());
        pace.passBegins(begun);
        scanLog.passBegins();
        save(begun, List.of());
    }

    private void step(ScanProgress now) {
        long started = System.nanoTime();
        ScanStep.Result result =
                steps.run(now, now.phase() == Phase.LOG ? status().state().head() : 0);
        boolean last = result.next().phase() == Phase.IDLE;
        if (last && !result.differing().isEmpty()) {
            // A pass counts as served only once its findings are published, so one more step follows.
            save(now.advance(Phase.LOG, Long.toString(Long.MAX_VALUE), 0), result.differing());
        } else if (!last || isPublished(newer)) {
            save(result.next(), result.differing());
            pace.stepTook(System.nanoTime() - started);
            scanLog.stepDone(now, last);
            if (last) {
                pace.passEnds();
                onFinish.run();
            }
        }
    }

    private void save(ScanProgress next, List<String> differing) {
        Key.Kind kind = next.isPeriodic() ? Key.Kind.FOUND : Key.Kind.CHECK;
        boolean saved = database.transaction(sql -> {
            new Pending(database)
                    .add(
                            sql,
                            feed,
                            differing.stream().map(id -> new Key(kind, id)).toList());
            return next.save(sql, feed);
        });
        progress = saved ? next : null;
        if (!differing.isEmpty()) {
            older = newer;
            newer = publisher.published(Long.MAX_VALUE);
            publisher.hurry();
        }
        task.runWithin(0);
    }

    /** If not, this scanner runs again when it is. Throws if the publisher failed. */
    private boolean isPublished(CompletableFuture<?> keys) {
        if (!keys.isDone()) {
            keys.whenComplete((outcome, failure) -> task.runWithin(0));
            return false;
        }
        keys.join();
        return true;
    }

    private FeedStatus status() {
        return new Feeds(database).status(feed);
    }
}
