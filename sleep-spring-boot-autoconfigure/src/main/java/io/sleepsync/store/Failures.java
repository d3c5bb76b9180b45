package io.sleepsync.store;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The rows whose documents could not be built. Only rounds write here, under the feed's lock. */
public final class Failures {

    /** A failing row. */
    public record Failure(String id, int attempts, String reason) {}

    private static final long FIRST_DELAY_MILLIS = 500;
    private static final long LONGEST_DELAY_MILLIS = 300_000;
    private static final int MAX_REASON = 500;

    private final Database database;

    public Failures(Database database) {
        this.database = database;
    }

    /** Schedules the next try, and returns how often the row has failed in a row. */
    public int record(Sql sql, Feed feed, String id, String reason) {
        int attempts = 1
                + (int) sql.number(
                        "select max(attempts) from sleep_failure where feed_id = ? and doc_id = ?", feed.id(), id);
        clear(sql, feed, List.of(id));
        sql.update(
                "insert into sleep_failure (feed_id, doc_id, attempts, retry_at, reason) values (?, ?, ?, ?, ?)",
                feed.id(),
                id,
                attempts,
                System.currentTimeMillis()
                        + Math.min(LONGEST_DELAY_MILLIS, FIRST_DELAY_MILLIS << Math.min(attempts - 1, 20)),
                reason.substring(0, Math.min(reason.length(), MAX_REASON)).replaceAll("\\p{Cntrl}", " "));
        return attempts;
    }

    public void clear(Sql sql, Feed feed, Collection<String> ids) {
        sql.update(
                "delete from sleep_failure where feed_id = ? and doc_id = any(?)",
                feed.id(),
                ids.toArray(String[]::new));
    }

    /** How many rows fail, by feed id. Feeds with none are left out. */
    public Map<Integer, Long> counts() {
        return database
                .read(sql -> sql.list(
                        "select feed_id, count(*) from sleep_failure group by feed_id",
                        row -> Map.entry(row.getInt(1), row.getLong(2))))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** The rows whose next try is at or before this time, soonest first. */
    public List<Failure> due(Feed feed, long epochMillis, int limit) {
        return database.read(sql -> sql.list(
                "select doc_id, attempts, reason from sleep_failure where feed_id = ? and retry_at <= ?"
                        + " order by retry_at limit ?",
                row -> new Failure(row.getString(1), row.getInt(2), row.getString(3)),
                feed.id(),
                epochMillis,
                limit));
    }
}
