package io.sleepsync.store;

import java.sql.Connection;
import java.util.List;
import org.springframework.jdbc.UncategorizedSQLException;

/** Adds to the keys that wait for the publisher. */
public final class Pending {

    private static final int NO_FEED = -1;

    private final Database database;

    public Pending(Database database) {
        this.database = database;
    }

    public void add(Feed feed, List<Key> keys) {
        database.write(sql -> add(sql, feed, keys));
    }

    public void add(Sql sql, Feed feed, List<Key> keys) {
        if (!keys.isEmpty()) {
            database.dialect().insertPending(sql, PendingRow.of(feed.id(), keys), false);
        }
    }

    /** On the app's connection. If they are {@code last}, the caller commits next, which may have nothing left to do. */
    public void add(Connection connection, List<PendingRow> rows, boolean last) {
        database.dialect().insertPending(database.on(connection), rows, last);
    }

    /**
     * Every commit of the app depends on this insert. The tables may have been made by another role, or on another
     * service, that could do what this one cannot.
     */
    void checkWritable() {
        PendingRow row = new PendingRow(0, 0, NO_FEED, 0, "[]");
        try {
            database.write(sql -> {
                // Two, since their ids must differ.
                database.dialect().insertPending(sql, List.of(row, row), false);
                sql.update("delete from sleep_pending where feed_id = ?", NO_FEED);
            });
        } catch (UncategorizedSQLException e) {
            String fix = "Grant the app's role select, insert, update and delete on the sleep_ tables.";
            if (database.kind() == Database.Kind.POSTGRESQL) {
                fix += " It must also be able to call pg_current_wal_insert_lsn(), which orders the keys. Where that"
                        + " cannot be granted or does not work, have the table's owner run: alter table "
                        + Identifiers.quote(database.schema()) + ".sleep_pending alter column id"
                        + " set default (extract(epoch from clock_timestamp()) * 1000000)::bigint;";
            }
            throw new SetupException(
                    "Keys cannot be stored in sleep_pending, so the app's commits would fail: "
                            + e.getMostSpecificCause().getMessage(),
                    fix,
                    e);
        }
    }

    public long countKeys(Feed feed) {
        return database.read(
                sql -> sql.number("select sum(key_count) from sleep_pending where feed_id = ?", feed.id()));
    }

    public void vacuum() {
        database.borrow(true, sql -> {
            database.dialect().vacuumPending(sql);
            return true;
        });
    }
}
