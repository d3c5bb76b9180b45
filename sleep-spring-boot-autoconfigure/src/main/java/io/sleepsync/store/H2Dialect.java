package io.sleepsync.store;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** H2, where a statement costs no round trip, so plain batches do. */
final class H2Dialect implements Dialect {

    /** H2's own level. Its REPEATABLE READ takes each table's snapshot only when the table is first read. */
    private static final int SNAPSHOT = 6;

    @Override
    public Restore isolate(Connection connection, boolean snapshot) throws SQLException {
        int before = connection.getTransactionIsolation();
        int wanted = snapshot ? SNAPSHOT : Connection.TRANSACTION_READ_COMMITTED;
        if (before == wanted) {
            return () -> {};
        }
        connection.setTransactionIsolation(wanted);
        return () -> connection.setTransactionIsolation(before);
    }

    @Override
    public void begin(Sql sql, boolean snapshot) {}

    @Override
    public void allowLongStatements(Sql sql) {}

    @Override
    public Round.Start beginRound(Sql sql, int feedId, int maxKeys) {
        sql.update(Feeds.LOCK, feedId);
        List<PendingRow> pending = sql.run(
                "select " + PendingRow.COLUMNS + " from sleep_pending where feed_id = ? order by feed_id, id limit ?",
                statement -> {
                    List<PendingRow> rows = new ArrayList<>();
                    ResultSet row = statement.executeQuery();
                    for (int keys = 0; keys < maxKeys && row.next(); keys += row.getInt("key_count")) {
                        rows.add(PendingRow.read(row));
                    }
                    return rows;
                },
                feedId,
                maxKeys);
        batch(sql, "delete from sleep_pending where feed_id = ? and id = ?", pending, row ->
                new Object[] {feedId, row.id()});
        long scansRequested = sql.number("select scans_requested from sleep_feed where id = ?", feedId);
        return new Round.Start(Feeds.state(sql, feedId), scansRequested, pending);
    }

    @Override
    public @Nullable String exportSnapshot(Sql sql) {
        return null;
    }

    @Override
    public void beginInSnapshot(Sql sql, String snapshotId) {
        throw new UnsupportedOperationException("H2 exports no snapshot");
    }

    @Override
    public void beginReadOnly(Sql sql) {
        sql.execute("savepoint sleep_load");
    }

    @Override
    public void endReadOnly(Sql sql) {
        sql.execute("rollback to savepoint sleep_load");
    }

    @Override
    public <T> T queryInIndexOrder(Sql sql, String query, Sql.RowReader<T> readAll, @Nullable Object... parameters) {
        return sql.run(query, statement -> readAll.read(statement.executeQuery()), parameters);
    }

    /** The outer join fixes the order of the tables, so that this is one index probe per id. */
    @Override
    public String selectByIds(String columns) {
        return "select " + columns + " from (select c.* from unnest(cast(? as varchar array)) k(id)"
                + " left join sleep_change c on c.feed_id = ? and c.doc_id = k.id where c.seq is not null) a";
    }

    @Override
    public void insertPending(Sql sql, List<PendingRow> rows, boolean commit) {
        batch(sql, "insert into sleep_pending (feed_id, key_count, doc_keys) values (?, ?, ?)", rows, row ->
                new Object[] {row.feedId(), row.keyCount(), row.keys()});
    }

    @Override
    public void writeChanges(Sql sql, int feedId, List<Version> added, List<Version> replaced, long head) {
        Function<Version, @Nullable Object[]> columns = row -> new Object[] {
            row.seq(),
            row.generation(),
            row.deleted(),
            row.digest(),
            row.body(),
            row.origin(),
            feedId,
            row.id(),
            row.partition()
        };
        batch(
                sql,
                "insert into sleep_change (seq, generation, deleted, digest, body, origin, feed_id, doc_id, part)"
                        + " values (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                added,
                columns);
        batch(
                sql,
                "update sleep_change set seq = ?, generation = ?, deleted = ?, digest = ?, body = ?, origin = ?"
                        + " where feed_id = ? and doc_id = ? and part = ?",
                replaced,
                columns);
        sql.update(Feeds.MOVE_HEAD, head, feedId);
    }

    @Override
    public void writeJournal(Sql sql, int feedId, List<JournalEntry> entries) {
        batch(
                sql,
                "insert into sleep_journal (feed_id, seq, part, doc_id, generation, operation, effect, at_millis,"
                        + " doc_before, doc_after) values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                entries,
                entry -> new Object[] {
                    feedId,
                    entry.seq(),
                    entry.partition(),
                    entry.id(),
                    entry.generation(),
                    entry.operation().ordinal(),
                    entry.effect().ordinal(),
                    entry.at().toEpochMilli(),
                    entry.before(),
                    entry.after()
                });
    }

    @Override
    public void vacuumPending(Sql sql) {}

    private static <T> void batch(Sql sql, String text, List<T> rows, Function<T, @Nullable Object[]> columns) {
        sql.batch(text, rows.stream().map(columns).toList());
    }
}
