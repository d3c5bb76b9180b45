package io.sleepsync.publish;

import io.sleepsync.store.FeedStatus;
import io.sleepsync.store.Feeds;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * The one query by which this instance learns of other writers' keys and rounds. All readers that arrived before it
 * started share it.
 */
final class StatusPoll {

    private static final Log log = LogFactory.getLog(StatusPoll.class);
    private static final long EAGER = TimeUnit.MILLISECONDS.toNanos(10);
    private static final long RELAXED = TimeUnit.MILLISECONDS.toNanos(250);

    private final Feeds feeds;
    private final Map<Integer, FeedWatch> watches;
    private final Map<Integer, FeedRuntime> runtimes;
    private final BooleanSupplier othersWrite;
    private final Task task;
    private final Trouble trouble = new Trouble();
    private final Queue<FreshRead> readers = new ConcurrentLinkedQueue<>();

    StatusPoll(
            Feeds feeds,
            Map<Integer, FeedWatch> watches,
            Map<Integer, FeedRuntime> runtimes,
            Workers workers,
            BooleanSupplier othersWrite) {
        this.feeds = feeds;
        this.watches = watches;
        this.runtimes = runtimes;
        this.othersWrite = othersWrite;
        this.task = new Task(workers, this::poll);
    }

    void now() {
        task.runWithin(0);
    }

    void answer(FreshRead reader) {
        readers.add(reader);
        now();
    }

    void poll() {
        List<FreshRead> arrived = takeReaders();
        Map<Integer, Long> roundsBefore = new HashMap<>();
        watches.forEach((id, watch) -> roundsBefore.put(id, watch.rounds()));
        try {
            Map<Integer, FeedStatus> statuses = new HashMap<>();
            feeds.statuses().forEach(status -> statuses.put(status.feedId(), status));
            trouble.clear();
            for (FreshRead reader : arrived) {
                reader.proceed(Objects.requireNonNull(statuses.get(reader.feedId)), this::answerLater);
            }
            statuses.values().forEach(status -> apply(status, roundsBefore.getOrDefault(status.feedId(), 0L)));
        } catch (RuntimeException | Error e) {
            trouble.report(log, "SLEEP could not read the state of its feeds", e);
            arrived.forEach(reader -> reader.answer.completeExceptionally(e));
        }
        boolean eager = othersWrite.getAsBoolean() && watches.values().stream().anyMatch(FeedWatch::isWatched);
        task.runWithin(Math.max(trouble.nanosUntilRetry(), eager ? EAGER : RELAXED));
    }

    /** Nobody would answer these readers any more. */
    void failReaders() {
        takeReaders()
                .forEach(reader -> reader.answer.completeExceptionally(new IllegalStateException("SLEEP has stopped")));
    }

    private void apply(FeedStatus status, long roundsBefore) {
        FeedWatch watch = watches.get(status.feedId());
        if (watch != null) {
            watch.polled(status.state(), roundsBefore);
        }
        FeedRuntime runtime = runtimes.get(status.feedId());
        if (runtime != null) {
            runtime.scanner.noteRequests(status.scansRequested());
            if (status.newestPending() != 0) {
                runtime.publisher.wake();
            }
        }
    }

    private void answerLater(FreshRead reader) {
        readers.add(reader);
        task.runWithin(EAGER);
    }

    private List<FreshRead> takeReaders() {
        List<FreshRead> taken = new ArrayList<>();
        for (FreshRead reader = readers.poll(); reader != null; reader = readers.poll()) {
            if (!reader.answer.isDone()) {
                taken.add(reader);
            }
        }
        return taken;
    }
}
