package io.sleepsync.store;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;

/**
 * One transaction of a feed's publisher. It holds the feed's lock and reads a single snapshot, so every key that it
 * takes was committed together with rows that it can see. If another round commits first, it fails with a conflict.
 */
public final class Round {

    /**
     * What a round finds under the lock.
     *
     * @param pending the oldest pending rows, which are gone once the round commits
     */
    public record Start(FeedState state, long scansRequested, List<PendingRow> pending) {}

    /** Lets another connection see what a round saw when it began, for as long as the round lasts. */
    public interface Snapshot {
        void read(Consumer<Sql> work);
    }

    private static final Log log = LogFactory.getLog(Round.class);

    private final Database database;
    private final Dialect dialect;
    private final Sql sql;
    private final Feed feed;
    private final Start start;
    private @Nullable String snapshotId;

    private Round(Database database, Sql sql, Feed feed, int maxKeys) {
        this.database = database;
        this.dialect = database.dialect();
        this.sql = sql;
        this.feed = feed;
        this.start = dialect.beginRound(sql, feed.id(), maxKeys);
    }

    public static <T> T run(Database database, Feed feed, int maxKeys, Function<Round, T> work) {
        return database.transaction(true, sql -> work.apply(new Round(database, sql, feed, maxKeys)));
    }

    /** Whether the failure only means that somebody else had the lock. HYT00 and 90131 are H2's. */
    public static boolean isConflict(Throwable failure) {
        return List.of("40001", "40P01", "HYT00", "90131").contains(Sql.stateOf(failure));
    }

    public Start start() {
        return start;
    }

    /** The oldest pending rows that this round has left for later ones, although it sees their writes. */
    public List<PendingRow> left(int maxKeys) {
        return sql.list(
                "select " + PendingRow.COLUMNS + " from (select a.*, sum(key_count) over (order by id rows unbounded"
                        + " preceding) as keys_so_far from (select " + PendingRow.COLUMNS + " from sleep_pending"
                        + " where feed_id = ? order by feed_id, id limit ?) a) b where keys_so_far <= ? order by id",
                PendingRow::read,
                feed.id(),
                maxKeys,
                maxKeys);
    }

    public Sql sql() {
        return sql;
    }

    /** Tries it, since a role may lack the right, and the driver's autosave prevents it. */
    public static boolean canShareSnapshots(Database database) {
        try {
            return database.snapshot(sql -> database.dialect().exportSnapshot(sql) != null);
        } catch (DataAccessException e) {
            log.debug("Rounds cannot share their snapshots, and so do not load ahead", e);
            return false;
        }
    }

    /** Empty where the database cannot share one. */
    public Optional<Snapshot> shareSnapshot() {
        if (snapshotId == null) {
            snapshotId = dialect.exportSnapshot(sql);
        }
        return Optional.ofNullable(snapshotId)
                .map(id -> work -> database.transaction(true, other -> {
                    dialect.beginInSnapshot(other, id);
                    work.accept(other);
                    return true;
                }));
    }

    public void write(List<Version> added, List<Version> replaced, List<JournalEntry> entries, long head) {
        if (!entries.isEmpty()) {
            dialect.writeJournal(sql, feed.id(), entries);
        }
        dialect.writeChanges(sql, feed.id(), added, replaced, head);
    }

    public void requestScan() {
        sql.update("update sleep_feed set scans_requested = scans_requested + 1 where id = ?", feed.id());
    }
}
