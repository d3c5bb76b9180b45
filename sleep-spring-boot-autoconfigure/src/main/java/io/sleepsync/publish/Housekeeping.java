package io.sleepsync.publish;

import io.sleepsync.store.Database;
import io.sleepsync.store.Failures;
import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedState.Journaling;
import io.sleepsync.store.Instances;
import io.sleepsync.store.Journal;
import io.sleepsync.store.Key;
import io.sleepsync.store.Pending;
import io.sleepsync.store.PendingRow;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Once a second: says that this instance lives, retries failed rows, trims journals and vacuums the pending table. */
final class Housekeeping {

    private static final Log log = LogFactory.getLog(Housekeeping.class);
    private static final long EVERY = TimeUnit.SECONDS.toNanos(1);
    private static final int BEATS_BETWEEN_IDLE_TRIMS = 60;
    private static final int MAX_TRIM_STEPS = 20;

    /** Every round walks past the dead rows, and autovacuum comes by only once a minute. */
    private static final long ROWS_BEFORE_VACUUM = 10_000;

    private final List<Feed> feeds;
    private final Map<Integer, FeedRuntime> runtimes;
    private final Function<Feed, Journaling> journaling;
    private final Publishing.Settings settings;
    private final LongAdder takenRows;
    private final Instances instances;
    private final Pending pending;
    private final Failures failures;
    private final Journal journal;
    private final List<Consumer<Boolean>> chores = new CopyOnWriteArrayList<>();
    private final Task task;
    private final Trouble trouble = new Trouble();
    private volatile Instances.Roll roll = new Instances.Roll(Set.of(), Set.of());
    private long beats;

    Housekeeping(
            Database database,
            List<Feed> feeds,
            Map<Integer, FeedRuntime> runtimes,
            Function<Feed, Journaling> journaling,
            Publishing.Settings settings,
            LongAdder takenRows,
            Workers workers) {
        this.feeds = feeds;
        this.runtimes = runtimes;
        this.journaling = journaling;
        this.settings = settings;
        this.takenRows = takenRows;
        this.instances = new Instances(database, feeds);
        this.pending = new Pending(database);
        this.failures = new Failures(database);
        this.journal = new Journal(database);
        this.task = new Task(workers, this::run);
    }

    void start() {
        callRoll();
        task.runWithin(EVERY);
    }

    void stop() {
        try {
            instances.leave();
        } catch (RuntimeException e) {
            log.debug("The other instances will notice within 10 s that this one has left", e);
        }
    }

    void addChore(Consumer<Boolean> chore) {
        chores.add(chore);
    }

    boolean othersRun() {
        return !roll.others().isEmpty();
    }

    private void run() {
        try {
            callRoll();
            retryFailures();
            trim(settings.retention());
            if (takenRows.sum() > ROWS_BEFORE_VACUUM) {
                takenRows.reset();
                pending.vacuum();
            }
            chores.forEach(chore -> chore.accept(roll.newestFor().containsAll(runtimes.keySet())));
            trouble.clear();
        } catch (RuntimeException e) {
            trouble.report(log, "SLEEP's housekeeping failed", e);
        } finally {
            task.runWithin(EVERY);
        }
    }

    private void callRoll() {
        Instances.Roll now = instances.beat();
        // An instance that has left may have run another version, and published documents of another shape.
        boolean somebodyLeft = !now.others().containsAll(roll.others());
        for (FeedRuntime runtime : runtimes.values()) {
            boolean newest = now.newestFor().contains(runtime.feed.id());
            if (newest && somebodyLeft) {
                pending.add(runtime.feed, List.of(Key.SCAN));
            }
            runtime.scanner.setResponsible(newest);
        }
        roll = now;
    }

    private void retryFailures() {
        Map<Integer, Long> counts = failures.counts();
        for (FeedRuntime runtime : runtimes.values()) {
            runtime.failing = counts.getOrDefault(runtime.feed.id(), 0L);
            runtime.rounds.expectFailures(runtime.failing > 0);
            if (runtime.failing > 0
                    && runtime.scanner.isResponsible()
                    && runtime.publisher.lag().toNanos() < EVERY) {
                List<Key> due = failures.due(runtime.feed, System.currentTimeMillis(), PendingRow.MAX_KEYS).stream()
                        .map(failure -> new Key(Key.Kind.CHECK, failure.id()))
                        .toList();
                pending.add(runtime.feed, due);
            }
        }
    }

    /** Left to the newest instance, since an older one may not know that a feed now keeps its history. */
    private void trim(Duration retention) {
        boolean all = beats++ % BEATS_BETWEEN_IDLE_TRIMS == 0;
        for (Feed feed : feeds) {
            boolean growing = feed.history() || journaling.apply(feed) != Journaling.NONE;
            boolean more = (all || growing) && roll.newestFor().contains(feed.id());
            for (int step = 0; more && step < MAX_TRIM_STEPS; step++) {
                more = journal.trim(feed, retention);
            }
        }
    }
}
