package io.sleepsync.store;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * What one reader keeps in the journal: every entry after {@code position}.
 *
 * @param backlog how many entries that is, in all partitions
 * @param outdated whether the feed has been reset since, so that they are of no use to the reader
 */
public record JournalHold(int feedId, String name, long position, long backlog, boolean outdated) {

    private static final String SELECT = "select r.feed_id, r.name, r.passed_seq, f.head, f.seq_floor"
            + " from sleep_journal_reader r join sleep_feed f on f.id = r.feed_id";

    public static List<JournalHold> all(Sql sql) {
        return sql.list(SELECT, JournalHold::read);
    }

    public static Optional<JournalHold> find(Sql sql, Feed feed, String name) {
        return sql.first(SELECT + " where r.feed_id = ? and r.name = ?", JournalHold::read, feed.id(), name);
    }

    /** Whether a reader can begin at {@code since}. While the journal is written, every number has an entry. */
    public static boolean isPossible(Sql sql, Feed feed, FeedState state, long since) {
        String count = "select count(*) from sleep_journal where feed_id = ? and seq > ?";
        return sql.number(count, feed.id(), since) == state.head() - since;
    }

    /** Whether the entries after {@code seq} are all there. */
    public boolean covers(long seq) {
        return !outdated && position <= seq;
    }

    /** Lets the entries go, unless the reader has moved since this was read. */
    public void release(Sql sql) {
        sql.update(
                "delete from sleep_journal_reader where feed_id = ? and name = ? and passed_seq = ?",
                feedId,
                name,
                position);
    }

    private static JournalHold read(ResultSet row) throws SQLException {
        long position = row.getLong(3);
        return new JournalHold(
                row.getInt(1), row.getString(2), position, row.getLong(4) - position, position < row.getLong(5));
    }
}
