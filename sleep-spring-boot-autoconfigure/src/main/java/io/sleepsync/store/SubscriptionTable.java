package io.sleepsync.store;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The subscribers' rows. A feed's rows are added, replaced and removed under {@link Feeds#locked its lock}. */
public final class SubscriptionTable {

    private static final String SELECT =
            "select feed_id, name, start_seq, start_log, expires_at, details from sleep_subscription";
    private static final String ONE = " where feed_id = ? and name = ?";

    private SubscriptionTable() {}

    public static List<SubscriptionRow> all(Sql sql) {
        return sql.list(SELECT, SubscriptionTable::read);
    }

    public static List<SubscriptionRow> of(Sql sql, Feed feed) {
        return sql.list(SELECT + " where feed_id = ? order by name", SubscriptionTable::read, feed.id());
    }

    public static Optional<SubscriptionRow> find(Sql sql, Feed feed, String name) {
        return sql.first(SELECT + ONE, SubscriptionTable::read, feed.id(), name);
    }

    public static void put(Sql sql, SubscriptionRow row) {
        delete(sql, row);
        sql.update(
                "insert into sleep_subscription (feed_id, name, start_seq, start_log, expires_at, details)"
                        + " values (?, ?, ?, ?, ?, ?)",
                row.feedId(),
                row.name(),
                row.start().seq(),
                row.start().logId(),
                row.expiresAt().toEpochMilli(),
                row.details());
    }

    public static void delete(Sql sql, SubscriptionRow row) {
        sql.update("delete from sleep_subscription" + ONE, row.feedId(), row.name());
    }

    private static SubscriptionRow read(ResultSet row) throws SQLException {
        return new SubscriptionRow(
                row.getInt(1),
                row.getString(2),
                new Cursor(row.getString(3), row.getString(4)),
                Instant.ofEpochMilli(row.getLong(5)),
                row.getString(6));
    }
}
