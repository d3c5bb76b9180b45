package io.sleepsync.follow;

import io.sleepsync.CursorGoneException;
import io.sleepsync.store.Changelog;
import io.sleepsync.store.Cursor;
import io.sleepsync.store.Database;
import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedState;
import io.sleepsync.store.Feeds;
import io.sleepsync.store.Heads;
import io.sleepsync.store.Journal;
import io.sleepsync.store.JournalHold;
import io.sleepsync.store.Sql;
import io.sleepsync.store.SubscriptionRow;
import io.sleepsync.store.SubscriptionTable;
import java.util.Optional;
import java.util.function.Predicate;

/** What all subscribers share. */
public record SubscriberContext(
        Database database,
        Feeds feeds,
        Journal journal,
        Changelog changelog,
        Heads heads,
        Followers followers,
        SubscriberLimits limits) {

    /**
     * Has the journal kept for a subscriber from {@code since} on, and returns the cursor to begin at. Where the
     * journal does not reach back to 0, that means a resync. The caller holds the feed's lock.
     */
    Cursor begin(Sql sql, FeedState state, Subscriber subscriber, long since) {
        state.checkCursor(since);
        if (state.head() - since <= limits.maxBacklog()
                && JournalHold.isPossible(sql, subscriber.feed(), state, since)) {
            hold(sql, subscriber, since);
            return Position.following(since).in(state.uuid());
        }
        if (since != 0) {
            throw new CursorGoneException("The writes after " + since + " are no longer kept, or are more than "
                    + limits.maxBacklog() + ". Start from 0 to be sent the current state;"
                    + " @Syncable(history = true) keeps writes that have been delivered.");
        }
        hold(sql, subscriber, state.head());
        return Cursor.START;
    }

    /** Removes a subscriber's row and its hold on the journal, if the row is there and passes the test. */
    boolean remove(Feed feed, String name, Predicate<SubscriptionRow> test) {
        boolean removed = feeds.locked(feed, (sql, state) -> {
            Optional<SubscriptionRow> row =
                    SubscriptionTable.find(sql, feed, name).filter(test);
            if (row.isPresent()) {
                SubscriptionTable.delete(sql, row.get());
                journal.removeReader(sql, feed, name);
            }
            return row.isPresent();
        });
        heads.changed(feed);
        return removed;
    }

    /** The caller holds the feed's lock. */
    void hold(Sql sql, Subscriber subscriber, long position) {
        journal.putReader(
                sql,
                subscriber.feed(),
                subscriber.name(),
                subscriber.preferences().potential(),
                position);
    }
}
