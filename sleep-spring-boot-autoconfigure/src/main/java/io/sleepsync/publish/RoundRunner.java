package io.sleepsync.publish;

import io.sleepsync.store.Database;
import io.sleepsync.store.Failures;
import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedState;
import io.sleepsync.store.PendingRow;
import io.sleepsync.store.Round;
import java.util.List;
import java.util.Map;
import java.util.Set;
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

    private final Database database;
    private final DocumentSource source;
    private final Feed feed;
    private final Failures failures;
    private final SliceSize sliceSize = new SliceSize();

    /** Spares a healthy feed the statement that clears failures. */
    private volatile boolean mayHaveFailures;

    /** Spares a feed that no replication writes the search for origins. */
    private volatile boolean mayHaveOrigins;

    RoundRunner(Database database, DocumentSource source) {
        this.database = database;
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
        int maxKeys = Math.max(PendingRow.MAX_KEYS, sliceSize.rows() * 2);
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
        List<String> ids = writes.ids();
        int foundByScan = 0;
        for (int from = 0; from < ids.size(); ) {
            List<String> some = ids.subList(from, Math.min(ids.size(), from + sliceSize.rows()));
            foundByScan += publishSlice(round, some, writes, numbering);
            from += some.size();
        }
        boolean scan = writes.scanRequested() || numbering.sawUnknownDelete();
        if (scan) {
            round.requestScan();
        }
        return new Outcome(
                round.start().state().withHead(numbering.head()),
                round.start().scansRequested() + (scan ? 1 : 0),
                drained ? Long.MAX_VALUE : pending.get(pending.size() - 1).id(),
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

    private int publishSlice(Round round, List<String> ids, Writes writes, Numbering numbering) {
        long started = System.nanoTime();
        Slice slice = new Slice(database, source, round.sql(), ids, numbering.keepsJournal());
        sliceSize.observe(ids.size(), slice.bytes(), System.nanoTime() - started);
        int foundByScan = 0;
        for (String id : slice.ids()) {
            Writes.Row row = writes.row(id);
            if (!slice.failures().containsKey(id)
                    && numbering.number(slice, id, row.operations)
                    && row.onlyFoundByScan) {
                foundByScan++;
            }
        }
        numbering.flush(round);
        if (mayHaveFailures) {
            List<String> built =
                    ids.stream().filter(id -> !slice.failures().containsKey(id)).toList();
            failures.clear(round.sql(), feed, built);
        }
        recordFailures(round, slice.failures());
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
