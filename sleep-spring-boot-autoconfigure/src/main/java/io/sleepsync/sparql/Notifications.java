package io.sleepsync.sparql;

import io.sleepsync.store.Database;
import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedState;
import io.sleepsync.store.FeedState.Journaling;
import io.sleepsync.store.Feeds;
import io.sleepsync.store.Heads;
import io.sleepsync.store.Journal;
import io.sleepsync.store.JournalEntry;
import io.sleepsync.store.JournalEntry.Effect;
import io.sleepsync.store.Partitioning;
import io.sleepsync.store.SparqlTurn;
import io.sleepsync.store.Sql;
import java.time.Instant;
import java.util.List;

/** Ends the record of an update, by turning it into a journal entry or by dropping it. */
final class Notifications {

    private final Database database;
    private final Feeds feeds;
    private final Journal journal;
    private final Heads heads;
    private final Feed feed;
    private final SparqlTurn turn;

    Notifications(Database database, Heads heads, Feed feed, SparqlTurn turn) {
        this.database = database;
        this.feeds = new Feeds(database);
        this.journal = new Journal(database);
        this.heads = heads;
        this.feed = feed;
        this.turn = turn;
    }

    /**
     * Writes the entry even if this instance stalled and lost its turn. Its successor may have dropped the record
     * before the store got the update, and telling twice is better than not at all.
     */
    void publish(SparqlTurn.Update update) {
        boolean written = feeds.locked(feed, (sql, state) -> {
            turn.erase(sql);
            return append(sql, state, update);
        });
        if (written) {
            heads.changed(feed);
        }
    }

    void drop() {
        database.write(turn::erase);
    }

    private boolean append(Sql sql, FeedState state, SparqlTurn.Update update) {
        boolean wanted =
                update.effective() ? state.journaling() != Journaling.NONE : state.journaling() == Journaling.POTENTIAL;
        if (wanted) {
            long seq = state.head() + 1;
            JournalEntry entry = new JournalEntry(
                    seq,
                    Partitioning.WHOLE,
                    Long.toString(seq),
                    1,
                    JournalEntry.Operation.UPDATE,
                    update.effective() ? Effect.CHANGED : Effect.UNCHANGED,
                    Instant.now(),
                    null,
                    update.entry());
            journal.append(sql, feed, List.of(entry));
        }
        return wanted;
    }
}
