package io.sleepsync.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The statements that differ between databases, most of them to save PostgreSQL's round trips. */
interface Dialect {

    /** Undoes a change of a connection's settings. */
    interface Restore extends AutoCloseable {
        @Override
        void close() throws SQLException;
    }

    /** Sets the isolation level, where that is a setting of the connection and not of the transaction. */
    Restore isolate(Connection connection, boolean snapshot) throws SQLException;

    /** Runs first in a transaction. */
    void begin(Sql sql, boolean snapshot);

    /** Lifts the time limit for the statements of this transaction. */
    void allowLongStatements(Sql sql);

    /** Begins a snapshot, locks the feed, and removes pending rows until they hold {@code maxKeys} keys. */
    Round.Start beginRound(Sql sql, int feedId, int maxKeys);

    /** Names this transaction's snapshot for {@link #beginInSnapshot}; null if the database cannot. */
    @Nullable
    String exportSnapshot(Sql sql);

    void beginInSnapshot(Sql sql, String snapshotId);

    /** Starts a part of the transaction in which the app's code runs, and from which no write or error escapes. */
    void beginReadOnly(Sql sql);

    void endReadOnly(Sql sql);

    /** Runs a query that an index serves in order, so that its cost follows its limit and not the table's size. */
    <T> T queryInIndexOrder(Sql sql, String query, Sql.RowReader<T> readAll, @Nullable Object... parameters);

    /** A query on changelog rows whose parameters are an array of ids and the feed. A where clause may follow. */
    String selectByIds(String columns);

    /** Inserts the rows; with {@code commit} it may also commit, if that saves a round trip. */
    void insertPending(Sql sql, List<PendingRow> rows, boolean commit);

    /** Writes changelog rows that are new, and ones that replace a row, and moves the head. */
    void writeChanges(Sql sql, int feedId, List<Version> added, List<Version> replaced, long head);

    void writeJournal(Sql sql, int feedId, List<JournalEntry> entries);

    /** Reclaims the space of removed pending rows. Needs auto-commit. */
    void vacuumPending(Sql sql);
}
