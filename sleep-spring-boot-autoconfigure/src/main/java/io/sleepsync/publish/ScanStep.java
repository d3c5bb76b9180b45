package io.sleepsync.publish;

import io.sleepsync.store.ChangeRow;
import io.sleepsync.store.Changelog;
import io.sleepsync.store.Chunk;
import io.sleepsync.store.Database;
import io.sleepsync.store.ScanProgress;
import io.sleepsync.store.ScanProgress.Phase;
import io.sleepsync.store.Span;
import java.util.List;
import java.util.Set;

/**
 * Compares one short stretch of a table with its changelog. It takes no lock and decides nothing: the ids that differ
 * go to the publisher, which looks again.
 */
final class ScanStep {

    /** The ids that differ, and where the next step starts. */
    record Result(List<String> differing, ScanProgress next) {}

    private static final int MAX_ROWS = 4000;

    private final Database database;
    private final DocumentSource source;
    private final SliceSize sliceSize = new SliceSize(MAX_ROWS);

    ScanStep(Database database, DocumentSource source) {
        this.database = database;
        this.source = source;
    }

    Result run(ScanProgress progress, long head) {
        return progress.phase() == Phase.TABLE ? compareTable(progress) : compareLog(progress, head);
    }

    private Result compareTable(ScanProgress progress) {
        int limit = progress.isBackfill() ? MAX_ROWS : sliceSize.rows();
        return database.snapshot(sql -> {
            List<String> ids = source.idsAfter(sql.connection(), progress.resumeAt(), limit);
            ScanProgress next = ids.size() < limit
                    ? progress.advance(Phase.LOG, null, ids.size())
                    : progress.advance(Phase.TABLE, ids.get(limit - 1), limit);
            // In a backfill nearly all differ, so building their documents here would only do the work twice.
            if (progress.isBackfill() || ids.isEmpty()) {
                return new Result(ids, next);
            }
            LoadedRows loaded = new LoadedRows(database, source, sql, ids);
            sliceSize.observe(loaded);
            Slice slice = new Slice(loaded, new Changelog(database).versions(sql, source.feed(), ids, false));
            return new Result(ids.stream().filter(id -> !slice.isUpToDate(id)).toList(), next);
        });
    }

    private Result compareLog(ScanProgress progress, long head) {
        if (progress.isBackfill()) {
            return new Result(List.of(), progress.finish());
        }
        long after = progress.resumeAt() == null ? 0 : Long.parseLong(progress.resumeAt());
        Chunk<ChangeRow> chunk =
                new Changelog(database).read(new Span(source.feed(), null, after, head), false, false, MAX_ROWS);
        List<ChangeRow> rows = chunk.rows();
        List<String> listed =
                rows.stream().filter(row -> !row.deleted()).map(ChangeRow::id).toList();
        Set<String> existing =
                listed.isEmpty() ? Set.of() : database.read(sql -> source.existing(sql.connection(), listed));
        return new Result(
                listed.stream().filter(id -> !existing.contains(id)).toList(),
                chunk.exhausted()
                        ? progress.finish()
                        : progress.advance(
                                Phase.LOG,
                                Long.toString(rows.get(rows.size() - 1).seq()),
                                0));
    }
}
