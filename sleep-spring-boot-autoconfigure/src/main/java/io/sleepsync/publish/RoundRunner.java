package io.sleepsync.publish;

import io.sleepsync.store.Changelog;
import io.sleepsync.store.Database;
import io.sleepsync.store.Failures;
import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedState;
import io.sleepsync.store.PendingRow;
import io.sleepsync.store.Round;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.core.log.LogFormatUtils;

/** Runs the rounds of one feed: takes committed keys, compares their rows with the changelog, numbers what differs. */
final class RoundRunner {

    /**
     * What a committed round did.
     *
     * @param through every pending row up to this id that was committed before the round began is published
     * @param foundByScan the changes that only a periodic scan had noticed
     */
    record Outcome(FeedState state, long scansRequested, long through, int pendingRows, int changes, int foundByScan) {

        boolean drained() {
            return through == Long.MAX_VALUE;
        }
    }

    private static final Log log = LogFactory.getLog(RoundRunner.class);

    /** How far past its own keys a round looks for a row's last write. Bounds the cost of a round in a backlog. */
    private static final int LOOK_AHEAD_KEYS = 20_000;

    private static final int MAX_SLICE_ROWS = 1000;

    /** The first slice of a round is not loaded ahead, so a round should have many. */
    private static final int SLICES_PER_ROUND = 16;

    private final Database database;
    private final DocumentSource source;
    private final Feed feed;
    private final Failures failures;
    /** Null if rounds do not load ahead. */
    private final @Nullable Workers loaders;

    private final SliceSize sliceSize = new SliceSize(MAX_SLICE_ROWS);

    /** Spares a healthy feed the statement that clears failures. */
    private volatile boolean mayHaveFailures;

    /** Spares a feed that no replication writes the search for origins. */
    private volatile boolean mayHaveOrigins;

    RoundRunner(Database database, DocumentSource source, @Nullable Workers loaders) {
        this.database = database;
        this.loaders = loaders;
        this.source = source;
        this.feed = source.feed();
        this.failures = new Failures(database);
    }

    void expectFailures(boolean any) {
        mayHaveFailures = any;
    }

    void expectOrigins() {
        mayHaveOrigins = true;
    }

    Outcome run() {
        int maxKeys = Math.max(PendingRow.MAX_KEYS, sliceSize.rows() * SLICES_PER_ROUND);
        try {
            return Round.run(database, feed, maxKeys, round -> publish(round, maxKeys));
        } catch (RuntimeException | OutOfMemoryError e) {
            if (!Round.isConflict(e)) {
                sliceSize.shrink();
            }
            throw e;
        }
    }

    private Outcome publish(Round round, int maxKeys) {
        List<PendingRow> pending = round.start().pending();
        Writes writes = new Writes(pending, source);
        writes.addEmbedding((path, ids) -> embedding(round, path, ids));
        boolean drained = pending.stream().mapToInt(PendingRow::keyCount).sum() < maxKeys;
        Numbering numbering = new Numbering(source, round.start().state(), origins(round, drained));
        Queue<String> ids = new ArrayDeque<>(writes.ids());
        int foundByScan = 0;
        for (LoadAhead next = nextSlice(round, ids); next != null; ) {
            LoadedRows loaded = next.get();
            sliceSize.observe(loaded);
            next = nextSlice(round, ids);
            if (next != null && loaders != null) {
                next.offerTo(loaders);
            }
            foundByScan += publishSlice(round, loaded, writes, numbering);
        }
        boolean scan = writes.scanRequested() || numbering.sawUnknownDelete();
        if (scan) {
            round.requestScan();
        }
        return new Outcome(
                round.start().state().withHead(numbering.head()),
                round.start().scansRequested() + (scan ? 1 : 0),
                // A row that was left may share the last one's id.
                drained ? Long.MAX_VALUE : pending.get(pending.size() - 1).id() - 1,
                pending.size(),
                numbering.changes(),
                foundByScan);
    }

    /** A query that keeps failing must not stall the feed: a scan finds the same rows. */
    private @Nullable List<String> embedding(Round round, String path, Set<String> ids) {
        try {
            return database.readOnly(round.sql(), connection -> source.embedding(connection, path, ids));
        } catch (RuntimeException e) {
            log.debug("Feed " + feed.path() + " could not follow " + path + " back, and scans instead", e);
            return null;
        }
    }

    private Origins origins(Round round, boolean drained) {
        Origins origins = new Origins(source);
        if (mayHaveOrigins) {
            origins.read(round.start().pending());
            origins.read(drained ? List.of() : round.left(LOOK_AHEAD_KEYS));
        }
        return origins;
    }

    private @Nullable LoadAhead nextSlice(Round round, Queue<String> ids) {
        List<String> some = Stream.generate(ids::remove)
                .limit(Math.min(ids.size(), sliceSize.rows()))
                .toList();
        return some.isEmpty() ? null : new LoadAhead(round, sql -> new LoadedRows(database, source, sql, some));
    }

    private int publishSlice(Round round, LoadedRows loaded, Writes writes, Numbering numbering) {
        List<String> ids = loaded.ids();
        Map<String, Throwable> failed = loaded.failures();
        Slice slice =
                new Slice(loaded, new Changelog(database).versions(round.sql(), feed, ids, numbering.keepsJournal()));
        int foundByScan = 0;
        for (String id : ids) {
            Writes.Row row = writes.row(id);
            if (!failed.containsKey(id) && numbering.number(slice, id, row.operations) && row.onlyFoundByScan) {
                foundByScan++;
            }
        }
        numbering.flush(round);
        if (mayHaveFailures) {
            List<String> built =
                    ids.stream().filter(id -> !failed.containsKey(id)).toList();
            failures.clear(round.sql(), feed, built);
        }
        recordFailures(round, failed);
        return foundByScan;
    }

    private void recordFailures(Round round, Map<String, Throwable> failed) {
        boolean logged = false;
        for (Map.Entry<String, Throwable> failure : failed.entrySet()) {
            mayHaveFailures = true;
            Throwable reason = failure.getValue();
            int attempts = failures.record(round.sql(), feed, failure.getKey(), String.valueOf(reason.getMessage()));
            if (attempts == 1 && !logged) {
                logged = true;
                log.warn(
                        "Feed " + feed.path() + " cannot build the document of " + failed.size()
                                + " row(s), such as id "
                                + LogFormatUtils.formatValue(failure.getKey(), true)
                                + ". Each keeps its last document and is tried again; other rows are not held up.",
                        reason);
            }
        }
    }
}
