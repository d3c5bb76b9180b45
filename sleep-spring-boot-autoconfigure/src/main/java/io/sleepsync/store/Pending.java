package io.sleepsync.store;

import java.sql.Connection;
import java.util.List;

/** Adds to the keys that wait for the publisher. */
public final class Pending {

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
