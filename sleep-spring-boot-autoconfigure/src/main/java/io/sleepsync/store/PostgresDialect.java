package io.sleepsync.store;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** PostgreSQL: several statements share a round trip, and rows travel as arrays. Nothing outlives a transaction. */
final class PostgresDialect implements Dialect {

    /** A frozen or cut-off instance must not keep a feed's lock. */
    private static final String TIME_LIMITS = "set local idle_in_transaction_session_timeout = '10s';"
            + " set local statement_timeout = '30s'; set local tcp_user_timeout = '10s'";

    /** An app may choose to lose its last commits in a crash. A number that a client has seen must not be given twice. */
    private static final String DURABLE =
            "case when current_setting('synchronous_commit') = 'off' then set_config('synchronous_commit', 'local', true) end";

    /**
     * Our tables grow faster than their statistics. Taking one for small, the planner would read and sort all the rest
     * of a log for each page. Left with one plan, it also need not look for it each time.
     */
    private static final String BY_INDEX = "set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true),"
            + " set_config('enable_bitmapscan', 'off', true), set_config('enable_sort', 'off', true),"
            + " set_config('plan_cache_mode', 'force_generic_plan', true)";

    /** The app's own queries get the planner back. Rows are still looked up by their ids. */
    private static final String BEGIN_READ_ONLY =
            "savepoint sleep_load; select set_config('transaction_read_only', 'on', true),"
                    + " set_config('enable_bitmapscan', null, true), set_config('enable_sort', null, true), set_config('plan_cache_mode', null, true)";

    private static final String BEGIN =
            "set transaction isolation level read committed; " + TIME_LIMITS + "; select " + DURABLE;
    private static final String BEGIN_SNAPSHOT = "set transaction isolation level repeatable read; " + TIME_LIMITS;

    private static final String BEGIN_ROUND = BEGIN_SNAPSHOT + "; " + Feeds.LOCK + " returning " + Feeds.STATE
            + ", scans_requested, " + DURABLE + ", " + BY_INDEX
            + "; delete from sleep_pending where ctid = any(array(select ctid from (select ctid,"
            + " sum(key_count) over (order by id rows unbounded preceding) - key_count as earlier"
            + " from sleep_pending where feed_id = ? order by id limit ?) a where earlier < ?))"
            + " returning " + PendingRow.COLUMNS;

    private static final String INSERT_CHANGES =
            "insert into sleep_change (feed_id, doc_id, part, seq, generation, deleted, digest, body, origin)"
                    + " select ?, i, p, s, g, d is null, d, b, o from (select unnest(?::text[]) i, unnest(?::text[]) p,"
                    + " unnest(?::bigint[]) s, unnest(?::bigint[]) g, unnest(?::bytea[]) d, unnest(?::bytea[]) b,"
                    + " unnest(?::text[]) o) a";

    private static final String REPLACE_CHANGES = INSERT_CHANGES
            + " on conflict (feed_id, doc_id, part) do update set seq = excluded.seq, generation = excluded.generation,"
            + " deleted = excluded.deleted, digest = excluded.digest, body = excluded.body, origin = excluded.origin";

    @Override
    public Restore isolate(Connection connection, boolean snapshot) {
        return () -> {};
    }

    @Override
    public void begin(Sql sql, boolean snapshot) {
        sql.execute(snapshot ? BEGIN_SNAPSHOT : BEGIN);
    }

    @Override
    public void allowLongStatements(Sql sql) {
        sql.execute("set local statement_timeout = 0");
    }

    @Override
    public Round.Start beginRound(Sql sql, int feedId, int maxKeys) {
        return sql.run(
                BEGIN_ROUND,
                statement -> {
                    ResultSet feed = nextRows(statement, statement.execute());
                    feed.next();
                    FeedState state = Feeds.readState(feed);
                    long scansRequested = feed.getLong("scans_requested");
                    List<PendingRow> pending =
                            Sql.rows(nextRows(statement, statement.getMoreResults()), PendingRow::read);
                    pending.sort(Comparator.comparingLong(PendingRow::id));
                    return new Round.Start(state, scansRequested, pending);
                },
                feedId,
                feedId,
                maxKeys,
                maxKeys);
    }

    /** Skips the results of statements that return no rows. */
    private static ResultSet nextRows(PreparedStatement statement, boolean atRows) throws SQLException {
        boolean found = atRows;
        while (!found && statement.getUpdateCount() != -1) {
            found = statement.getMoreResults();
        }
        return statement.getResultSet();
    }

    /**
     * This fails inside a savepoint. With autosave=conservative, the driver sets one before two statements always, but
     * before one only at times, which a single try would not show.
     */
    @Override
    public String exportSnapshot(Sql sql) {
        return sql.run("select pg_export_snapshot(); select 1", statement -> {
            statement.execute();
            return Sql.rows(statement.getResultSet(), row -> row.getString(1)).get(0);
        });
    }

    /** The id cannot be a parameter, and a text that runs once would only clog the caches of prepared statements. */
    @Override
    public void beginInSnapshot(Sql sql, String snapshotId) {
        try (Statement statement = sql.connection().createStatement()) {
            statement.execute(BEGIN_SNAPSHOT + "; set transaction snapshot " + statement.enquoteLiteral(snapshotId)
                    + "; select " + BY_INDEX);
        } catch (SQLException e) {
            throw Sql.failure(e);
        }
    }

    @Override
    public void beginReadOnly(Sql sql) {
        sql.execute(BEGIN_READ_ONLY);
    }

    @Override
    public void endReadOnly(Sql sql) {
        sql.execute("rollback to savepoint sleep_load; release savepoint sleep_load");
    }

    /** Statements that are sent together share a transaction, also with auto-commit on. */
    @Override
    public <T> T queryInIndexOrder(Sql sql, String query, Sql.RowReader<T> readAll, @Nullable Object... parameters) {
        return sql.run(
                "select " + BY_INDEX + "; " + query,
                statement -> {
                    statement.execute();
                    return readAll.read(nextRows(statement, statement.getMoreResults()));
                },
                parameters);
    }

    /** The offset keeps this one index probe per id, whatever the statistics say of a table that is growing fast. */
    @Override
    public String selectByIds(String columns) {
        return "select " + columns + " from unnest(?::text[]) k(id) cross join lateral"
                + " (select * from sleep_change where feed_id = ? and doc_id = k.id offset 0) c";
    }

    @Override
    public void insertPending(Sql sql, List<PendingRow> rows, boolean commit) {
        String end = commit ? "; commit" : "";
        String insert = "insert into sleep_pending (feed_id, key_count, doc_keys) ";
        if (rows.size() == 1) {
            PendingRow row = rows.get(0);
            sql.execute(insert + "values (?, ?, ?)" + end, row.feedId(), row.keyCount(), row.keys());
        } else {
            sql.execute(
                    insert + "select unnest(?::bigint[]), unnest(?::bigint[]), unnest(?::text[])" + end,
                    numbers(rows, PendingRow::feedId),
                    numbers(rows, PendingRow::keyCount),
                    texts(rows, PendingRow::keys));
        }
    }

    @Override
    public void writeChanges(Sql sql, int feedId, List<Version> added, List<Version> replaced, long head) {
        List<String> statements = new ArrayList<>(List.of(Feeds.MOVE_HEAD));
        List<Object> parameters = new ArrayList<>(List.of(head, feedId));
        if (!added.isEmpty()) {
            statements.add(INSERT_CHANGES);
            Collections.addAll(parameters, columns(feedId, added));
        }
        if (!replaced.isEmpty()) {
            statements.add(REPLACE_CHANGES);
            Collections.addAll(parameters, columns(feedId, replaced));
        }
        sql.execute(String.join("; ", statements), parameters.toArray());
    }

    private static Object[] columns(int feedId, List<Version> rows) {
        return new Object[] {
            feedId,
            texts(rows, Version::id),
            texts(rows, Version::partition),
            numbers(rows, Version::seq),
            numbers(rows, Version::generation),
            bytes(rows, Version::digest),
            bytes(rows, Version::body),
            texts(rows, Version::origin)
        };
    }

    @Override
    public void writeJournal(Sql sql, int feedId, List<JournalEntry> entries) {
        sql.execute(
                "insert into sleep_journal (feed_id, seq, part, doc_id, generation, operation, effect, at_millis,"
                        + " doc_before, doc_after) select ?, unnest(?::bigint[]), unnest(?::text[]), unnest(?::text[]),"
                        + " unnest(?::bigint[]), unnest(?::bigint[]), unnest(?::bigint[]), unnest(?::bigint[]),"
                        + " unnest(?::bytea[]), unnest(?::bytea[])",
                feedId,
                numbers(entries, JournalEntry::seq),
                texts(entries, JournalEntry::partition),
                texts(entries, JournalEntry::id),
                numbers(entries, JournalEntry::generation),
                numbers(entries, entry -> entry.operation().ordinal()),
                numbers(entries, entry -> entry.effect().ordinal()),
                numbers(entries, entry -> entry.at().toEpochMilli()),
                bytes(entries, JournalEntry::before),
                bytes(entries, JournalEntry::after));
    }

    @Override
    public void vacuumPending(Sql sql) {
        sql.execute("vacuum (skip_locked, index_cleanup on) sleep_pending");
    }

    private static <T> long[] numbers(List<T> rows, ToLongFunction<T> column) {
        return rows.stream().mapToLong(column).toArray();
    }

    private static <T> String[] texts(List<T> rows, Function<T, @Nullable String> column) {
        return rows.stream().map(column).toArray(String[]::new);
    }

    private static <T> byte[][] bytes(List<T> rows, Function<T, byte @Nullable []> column) {
        return rows.stream().map(column).toArray(byte[][]::new);
    }
}
