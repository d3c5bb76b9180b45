package io.sleepsync.store;

import io.sleepsync.store.JournalEntry.Effect;
import io.sleepsync.store.JournalEntry.Operation;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** The append-only log of operations, and the readers whose positions keep its entries from being trimmed. */
public final class Journal {

    /** Which entries to read, and how much of them. */
    public enum View {
        /** Writes that had or may have had an effect, without content. */
        OPERATIONS(List.of(), true),
        /** The same with {@code after}. */
        HISTORY(List.of("doc_after"), true),
        /** Every entry, with {@code before} and {@code after}. */
        EVERYTHING(List.of("doc_after", "doc_before"), false);

        @SuppressWarnings("ImmutableEnumChecker")
        private final List<String> contentColumns;

        private final boolean effectiveOnly;

        View(List<String> contentColumns, boolean effectiveOnly) {
            this.contentColumns = contentColumns;
            this.effectiveOnly = effectiveOnly;
        }
    }

    private static final int TRIM_STEP = 5000;

    private final Database database;
    private final Feeds feeds;

    public Journal(Database database) {
        this.database = database;
        this.feeds = new Feeds(database);
    }

    /** Entries may be trimmed at any time: to rule out a gap, check the feed's {@code journalFloor} after reading. */
    public Chunk<JournalEntry> read(Span span, View view, boolean descending, int limit) {
        boolean content = span.feed().content() != Feed.Content.IDS;
        return database.read(sql -> reader(view, content).chunk(sql, span, descending, limit));
    }

    /** How many entries the span has: exact up to 1,000, an estimate beyond, and 0 only if there are none. */
    public long count(Span span, View view) {
        return database.read(sql -> reader(view, false).count(sql, span));
    }

    /** Adds entries numbered on from the head, and moves the head. The caller holds {@link Feeds#locked the lock}. */
    public void append(Sql sql, Feed feed, List<JournalEntry> entries) {
        if (!entries.isEmpty()) {
            database.dialect().writeJournal(sql, feed.id(), entries);
            sql.update(Feeds.MOVE_HEAD, entries.get(entries.size() - 1).seq(), feed.id());
        }
    }

    /**
     * Has the journal written, and kept after {@code position}. The caller holds {@link Feeds#locked the lock}, so
     * every change after the head that it saw there is journalled.
     */
    public void putReader(Sql sql, Feed feed, String name, boolean potential, long position) {
        removeReader(sql, feed, name);
        sql.update(
                "insert into sleep_journal_reader (feed_id, name, journaling, passed_seq) values (?, ?, ?, ?)",
                feed.id(),
                name,
                (potential ? FeedState.Journaling.POTENTIAL : FeedState.Journaling.EFFECTIVE).ordinal(),
                position);
    }

    /** Lets the entries up to {@code position} go. Needs no lock, since it never moves a reader back. */
    public void advanceReader(Sql sql, Feed feed, String name, long position) {
        sql.update(
                "update sleep_journal_reader set passed_seq = greatest(passed_seq, ?) where feed_id = ? and name = ?",
                position,
                feed.id(),
                name);
    }

    public void removeReader(Sql sql, Feed feed, String name) {
        sql.update("delete from sleep_journal_reader where feed_id = ? and name = ?", feed.id(), name);
    }

    /**
     * Removes some of the oldest entries that every reader has passed and that {@code history} need not keep.
     *
     * @return whether there may be more to remove
     */
    public boolean trim(Feed feed, Duration retention) {
        long oldestKept = feed.history() ? System.currentTimeMillis() - retention.toMillis() : Long.MAX_VALUE;
        if (database.read(sql -> trimmable(sql, feed, oldestKept, 1)).isEmpty()) {
            return false;
        }
        return feeds.locked(feed, (sql, state) -> {
            List<Long> numbers = trimmable(sql, feed, oldestKept, TRIM_STEP);
            if (numbers.isEmpty()) {
                return false;
            }
            long through = numbers.get(numbers.size() - 1);
            sql.update(
                    "delete from sleep_journal where feed_id = ? and seq >= ? and seq <= ?",
                    feed.id(),
                    numbers.get(0),
                    through);
            sql.update(
                    "update sleep_feed set journal_floor = greatest(journal_floor, ?) where id = ?",
                    through,
                    feed.id());
            return numbers.size() == TRIM_STEP;
        });
    }

    /** Only an unbroken run from the oldest entry may go, whatever the instances' clocks said. */
    private static List<Long> trimmable(Sql sql, Feed feed, long oldestKept, int limit) {
        record Entry(long seq, long at) {}
        return sql
                .page(
                        "select seq, at_millis from sleep_journal where feed_id = ? and seq <= coalesce("
                                + "(select min(passed_seq) from sleep_journal_reader where feed_id = ?), "
                                + Long.MAX_VALUE + ") order by feed_id, seq limit ?",
                        row -> new Entry(row.getLong(1), row.getLong(2)),
                        feed.id(),
                        feed.id(),
                        limit)
                .stream()
                .takeWhile(entry -> entry.at() < oldestKept)
                .map(Entry::seq)
                .toList();
    }

    private static LogReader<JournalEntry> reader(View view, boolean content) {
        List<String> columns = content ? view.contentColumns : List.of();
        boolean after = columns.contains("doc_after");
        boolean before = columns.contains("doc_before");
        return new LogReader<>(
                "sleep_journal",
                "seq, part, doc_id, generation, operation, effect, at_millis",
                columns,
                view.effectiveOnly ? " and effect <> " + Effect.UNCHANGED.ordinal() : "",
                row -> read(row, before, after),
                entry -> (long) LogReader.length(entry.before()) + LogReader.length(entry.after()));
    }

    private static JournalEntry read(ResultSet row, boolean before, boolean after) throws SQLException {
        return new JournalEntry(
                row.getLong(1),
                row.getString(2),
                row.getString(3),
                row.getLong(4),
                Operation.values()[row.getInt(5)],
                Effect.values()[row.getInt(6)],
                Instant.ofEpochMilli(row.getLong(7)),
                before ? row.getBytes(9) : null,
                after ? row.getBytes(8) : null);
    }
}
