package io.sleepsync.store;

import io.sleepsync.store.FollowerRow.Mode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;

/** The followers' checkpoints and leases. Leases go by the database's clock. */
public final class FollowerTable {

    private static final String SELECT = "select name, route, term,"
            + " case when lease_until > current_timestamp then lease_owner end, run_mode, seq, log_id, resyncing,"
            + " waiting, failures, last_error, failed_items from sleep_follower";
    private static final String LEASE = "lease_until = current_timestamp + interval '10' second";
    private static final String NO_FAILURE = "failures = 0, last_error = null, failed_seq = null, failed_items = 0";
    private static final String COMMAND = "update sleep_follower set term = term + 1, ";
    private static final String IN_TERM = " where name = ? and term = ?";

    private final Database database;

    public FollowerTable(Database database) {
        this.database = database;
    }

    public List<FollowerRow> all() {
        return database.read(sql -> sql.list(SELECT, FollowerTable::read));
    }

    public Optional<FollowerRow> find(String name) {
        return database.read(sql -> sql.first(SELECT + " where name = ?", FollowerTable::read, name));
    }

    /** Adds the follower if it is new, and starts it over if its route has changed. */
    public void register(String name, String route, Cursor start) {
        Optional<FollowerRow> known = find(name);
        if (known.isPresent() && known.get().route().equals(route)) {
            return;
        }
        try {
            database.write(sql -> {
                sql.update("delete from sleep_follower where name = ? and route <> ?", name, route);
                // The first term follows the clock, so that it is not one of an earlier follower of this name.
                sql.update(
                        "insert into sleep_follower (name, route, term, seq, log_id) values (?, ?, ?, ?, ?)",
                        name,
                        route,
                        System.currentTimeMillis() * 1000,
                        start.seq(),
                        start.logId());
            });
        } catch (DataAccessException e) {
            // A duplicate means that another instance, starting at the same time, came first.
            if (!Sql.stateOf(e).equals("23505")) {
                throw e;
            }
        }
    }

    public void delete(String name) {
        database.write(sql -> sql.update("delete from sleep_follower where name = ?", name));
    }

    /** Takes a lease that has run out, without waiting for whoever has the row locked. */
    public Optional<FollowerRow> claim(String name, String owner) {
        return database.transaction(sql -> {
            String free = "select name from sleep_follower where name = ? and lease_until <= current_timestamp"
                    + " for update skip locked";
            if (sql.list(free, row -> true, name).isEmpty()) {
                return Optional.empty();
            }
            sql.update(COMMAND + "lease_owner = ?, " + LEASE + " where name = ?", owner, name);
            return sql.first(SELECT + " where name = ?", FollowerTable::read, name);
        });
    }

    public void renew(Collection<String> names, String owner) {
        setLeases(LEASE, names, owner);
    }

    public void release(Collection<String> names, String owner) {
        setLeases("lease_until = current_timestamp", names, owner);
    }

    /** Stores a checkpoint, unless the term is over. The row stays locked until the caller's transaction ends. */
    public boolean advance(Sql sql, FollowerRow term, Cursor to, boolean resyncing, long lag) {
        String update = "update sleep_follower set seq = ?, log_id = ?, resyncing = ?, waiting = ?, " + NO_FAILURE;
        return sql.update(update + IN_TERM, to.seq(), to.logId(), resyncing, lag, term.name(), term.term()) == 1;
    }

    /** Whether the term still runs. The row stays locked until the caller's transaction ends. */
    public boolean hold(Sql sql, FollowerRow term) {
        return sql.update("update sleep_follower set term = term" + IN_TERM, term.name(), term.term()) == 1;
    }

    /** Counts a failure. {@code batchEnd} is where a skip would go, or null if no batch was at fault. */
    public void fail(FollowerRow term, Mode mode, String error, @Nullable String batchEnd, int items, long lag) {
        database.write(sql -> sql.update(
                "update sleep_follower set run_mode = ?, failures = failures + 1, last_error = ?, failed_seq = ?,"
                        + " failed_items = ?, waiting = ?" + IN_TERM,
                mode.name(),
                error,
                batchEnd,
                items,
                lag,
                term.name(),
                term.term()));
    }

    public void setMode(String name, Mode mode) {
        database.write(sql -> sql.update(COMMAND + "run_mode = ?, failures = 0 where name = ?", mode.name(), name));
    }

    /** Moves past the batch that failed last, and resumes. A resync ends, as its list would have a gap. */
    public boolean skip(String name) {
        String update = COMMAND + "run_mode = 'ACTIVE', seq = failed_seq, resyncing = false, " + NO_FAILURE
                + " where name = ? and failed_seq is not null";
        return database.transaction(sql -> sql.update(update, name)) == 1;
    }

    /** The term ends before {@code seek} runs, so that no checkpoint of it can let go of what the new cursor needs. */
    public void moveTo(String name, Function<Sql, Cursor> seek) {
        database.write(sql -> {
            sql.update(COMMAND + "run_mode = 'ACTIVE', resyncing = false, " + NO_FAILURE + " where name = ?", name);
            Cursor to = seek.apply(sql);
            sql.update("update sleep_follower set seq = ?, log_id = ? where name = ?", to.seq(), to.logId(), name);
        });
    }

    private void setLeases(String assignment, Collection<String> names, String owner) {
        if (!names.isEmpty()) {
            database.write(sql -> sql.update(
                    "update sleep_follower set " + assignment + " where lease_owner = ? and name = any(?)",
                    owner,
                    names.toArray(String[]::new)));
        }
    }

    private static FollowerRow read(ResultSet row) throws SQLException {
        return new FollowerRow(
                row.getString(1),
                row.getString(2),
                row.getLong(3),
                row.getString(4),
                Mode.valueOf(row.getString(5)),
                new Cursor(row.getString(6), row.getString(7)),
                row.getBoolean(8),
                row.getLong(9),
                row.getInt(10),
                row.getString(11),
                row.getInt(12));
    }
}
