package io.sleepsync.store;

import java.security.SecureRandom;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;

/** The feeds' rows, each of which is also the lock for writing that feed's logs. */
public final class Feeds {

    /** Half of the revision ancestry that clients are sent, which leaves the other half for changes they missed. */
    private static final long RESET_GENERATIONS = 5000;

    private static final long RESET_MIN_JUMP = 1_000_000_000;
    private static final Instant RESET_ORIGIN = Instant.parse("2026-01-01T00:00:00Z");

    static final String STATE = "head, seq_floor, journal_floor, generation_floor, epoch, log_id, "
            + "(select max(journaling) from sleep_journal_reader r where r.feed_id = f.id)";

    /** An update, since a snapshot that only locked the row would not notice that another round came between. */
    static final String LOCK = "update sleep_feed f set head = head where id = ?";

    static final String MOVE_HEAD = "update sleep_feed set head = ? where id = ?";

    private final Database database;

    public Feeds(Database database) {
        this.database = database;
    }

    /** Returns the id of the feed with this name, which is created if it is new. */
    public int register(String name) {
        String find = "select id from sleep_feed where name = ?";
        if (database.read(sql -> sql.list(find, row -> row.getInt(1), name)).isEmpty()) {
            try {
                database.write(sql -> {
                    sql.update(
                            "insert into sleep_feed (name, epoch, log_id) values (?, ?, ?)",
                            name,
                            new SecureRandom().nextLong(),
                            newLogId());
                    sql.update("insert into sleep_scan (feed_id) " + find, name);
                });
            } catch (DataAccessException e) {
                // A duplicate means that another instance, starting at the same time, came first.
                if (!Sql.stateOf(e).equals("23505")) {
                    throw e;
                }
            }
        }
        return database.read(sql -> sql.first(find, row -> row.getInt(1), name)).orElseThrow();
    }

    /** The state as committed now, without waiting for anything that is not published yet. */
    public FeedState state(Feed feed) {
        return database.read(sql -> state(sql, feed.id()));
    }

    /** Runs a transaction during which no round, trim or reset of this feed runs on any instance. Keep it short. */
    public <T extends @Nullable Object> T locked(Feed feed, BiFunction<Sql, FeedState, T> work) {
        return database.transaction(sql -> work.apply(sql, lock(sql, feed)));
    }

    /** Takes that lock for the rest of the caller's transaction. */
    public static FeedState lock(Sql sql, Feed feed) {
        sql.update(LOCK, feed.id());
        return state(sql, feed.id());
    }

    public FeedStatus status(Feed feed) {
        return statuses().stream()
                .filter(status -> status.feedId() == feed.id())
                .findFirst()
                .orElseThrow();
    }

    /** One query for all that an instance watches of every feed. */
    public List<FeedStatus> statuses() {
        return database.read(sql -> sql.list(
                "select " + STATE + ", f.id, (select p.id from sleep_pending p where p.feed_id = f.id"
                        + " order by p.feed_id desc, p.id desc limit 1), scans_requested, s.served, s.table_rows"
                        + " from sleep_feed f join sleep_scan s on s.feed_id = f.id",
                row -> new FeedStatus(
                        row.getInt(8),
                        readState(row),
                        row.getLong(9),
                        row.getLong(10),
                        row.getLong(11),
                        row.getLong(12))));
    }

    /**
     * Moves all numbers and generations past any that a lost stretch of the log can have used. The jump follows the
     * clock, so that restoring the same backup twice does not give the same numbers twice.
     */
    public void reset(Feed feed) {
        locked(feed, (sql, state) -> {
            long byClock = Duration.between(RESET_ORIGIN, Instant.now()).toMillis() * 1000;
            long jump = Math.max(state.head() + RESET_MIN_JUMP, byClock) - state.floor();
            database.dialect().allowLongStatements(sql);
            for (String log : List.of("sleep_change", "sleep_journal")) {
                sql.update(
                        "update " + log + " set seq = seq + ?, generation = generation + ? where feed_id = ?",
                        jump,
                        RESET_GENERATIONS,
                        feed.id());
            }
            sql.update("delete from sleep_checkpoint where feed_id = ?", feed.id());
            return sql.update(
                    "update sleep_feed set head = head + ?, seq_floor = seq_floor + ?, journal_floor = journal_floor + ?,"
                            + " generation_floor = generation_floor + ?, log_id = ?,"
                            + " scans_requested = scans_requested + 1 where id = ?",
                    jump,
                    jump,
                    jump,
                    RESET_GENERATIONS,
                    newLogId(),
                    feed.id());
        });
    }

    static FeedState state(Sql sql, int feedId) {
        return sql.first("select " + STATE + " from sleep_feed f where id = ?", Feeds::readState, feedId)
                .orElseThrow();
    }

    static FeedState readState(ResultSet row) throws SQLException {
        return new FeedState(
                row.getLong(1),
                row.getLong(2),
                row.getLong(3),
                row.getLong(4),
                row.getLong(5),
                row.getString(6),
                FeedState.Journaling.values()[row.getInt(7)]);
    }

    private static String newLogId() {
        return UUID.randomUUID().toString().replace("-", "");
    }
}
