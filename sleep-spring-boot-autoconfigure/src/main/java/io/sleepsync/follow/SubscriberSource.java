package io.sleepsync.follow;

import io.sleepsync.CursorGoneException;
import io.sleepsync.follow.Position.Phase;
import io.sleepsync.store.ChangeRow;
import io.sleepsync.store.Chunk;
import io.sleepsync.store.Cursor;
import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedState;
import io.sleepsync.store.Feeds;
import io.sleepsync.store.Journal;
import io.sleepsync.store.JournalEntry;
import io.sleepsync.store.JournalHold;
import io.sleepsync.store.Message;
import io.sleepsync.store.Outbox;
import io.sleepsync.store.Span;
import io.sleepsync.store.Sql;
import io.sleepsync.wire.Delta;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Reads one subscriber's messages. A batch is one message, listed once for each change, which the loop counts. */
final class SubscriberSource implements Source<Message> {

    private final SubscriberContext context;
    private final Subscriber subscriber;
    private final Feed feed;
    private final Outbox outbox;
    private final MessageWriter writer;
    private final HeadWait headWait;

    SubscriberSource(SubscriberContext context, Subscriber subscriber, Outbox outbox) {
        this.context = context;
        this.subscriber = subscriber;
        this.feed = subscriber.feed();
        this.outbox = outbox;
        this.writer = new MessageWriter(subscriber);
        this.headWait = new HeadWait(context.heads(), feed);
    }

    @Override
    public Batch<Message> read(Cursor after, int limit, Duration wait, Halt halt) throws InterruptedException {
        Optional<Message> unconfirmed = outbox.after(after);
        if (unconfirmed.isPresent()) {
            return batchOf(unconfirmed.get(), 1);
        }
        if (after.equals(Cursor.START)) {
            return batchOf(startOver(), 1);
        }
        Position position = Position.of(after);
        Batch<Message> batch;
        if (position.phase() == Phase.COPYING) {
            batch = copy(after, position, limit);
        } else {
            // With no time to wait at all, the watch would ask the database although it knows of more.
            FeedState state =
                    headWait.awaitPast(position.seq(), wait.plusMillis(1), halt).state();
            batch = follow(after, position, writer.oneEntryEach() ? 1 : limit, state);
        }
        // Checked after the read, since entries can be let go at any time.
        if (hold().filter(hold -> hold.covers(position.seq())).isEmpty()) {
            throw new CursorGoneException(
                    "The feed was reset, or the writes after " + position.seq() + " are no longer kept.");
        }
        return batch;
    }

    @Override
    public void passed(Sql sql, Cursor checkpoint) {
        outbox.clear(sql);
        context.journal()
                .advanceReader(
                        sql, feed, subscriber.name(), Position.of(checkpoint).seq());
    }

    @Override
    public Cursor seek(Sql sql, String seq) {
        long since = new Cursor(seq, "").number();
        // A replayed message needs a new id, or the receiver would take it for a duplicate.
        outbox.clear(sql);
        return context.begin(sql, Feeds.lock(sql, feed), subscriber, since);
    }

    @Override
    public OptionalLong lag(Cursor after) {
        Position position = Position.of(after);
        long head = context.feeds().state(feed).head();
        long toCopy = position.phase() == Phase.COPYING
                ? context.changelog().count(span(position.mark(), position.seq()))
                : 0;
        return OptionalLong.of(toCopy + entriesIn(span(position.seq(), head)));
    }

    @Override
    public void rest() {
        headWait.rest();
    }

    /** The first message of a resync only tells the receiver to drop its copy. */
    private Message startOver() {
        FeedState state = context.feeds().locked(feed, (sql, locked) -> {
            context.hold(sql, subscriber, locked.head());
            return locked;
        });
        context.heads().changed(feed);
        return writer.write(List.of(), Cursor.START, new Position(state.head(), Phase.COPYING, 0).in(state.uuid()));
    }

    private Batch<Message> copy(Cursor after, Position position, int limit) {
        Chunk<ChangeRow> chunk = context.changelog().read(span(position.mark(), position.seq()), true, false, limit);
        List<ChangeRow> rows = chunk.rows();
        FeedState state = context.feeds().state(feed);
        Position end = chunk.exhausted()
                ? Position.replacing(position.seq(), state.head())
                : new Position(
                        position.seq(), Phase.COPYING, rows.get(rows.size() - 1).seq());
        return batchOf(writer.ofCurrentRows(rows), after, end.in(state.uuid()), 1);
    }

    private Batch<Message> follow(Cursor after, Position position, int limit, FeedState state) {
        if (state.head() <= position.seq()) {
            return new Batch<>(List.of(), after, 0, false);
        }
        Span span = span(position.seq(), state.head());
        Chunk<JournalEntry> chunk = context.journal().read(span, Journal.View.EVERYTHING, false, limit);
        List<JournalEntry> entries = chunk.rows();
        long end = chunk.exhausted()
                ? state.head()
                : entries.get(entries.size() - 1).seq();
        return batchOf(
                writer.ofWrites(entries, position.mark()),
                after,
                Position.replacing(end, position.mark()).in(state.uuid()),
                entriesIn(span.after(end)));
    }

    private long entriesIn(Span span) {
        Journal.View view = subscriber.preferences().potential() ? Journal.View.EVERYTHING : Journal.View.OPERATIONS;
        return context.journal().count(span, view);
    }

    private Optional<JournalHold> hold() {
        return context.database().read(sql -> JournalHold.find(sql, feed, subscriber.name()));
    }

    private Span span(long after, long through) {
        return new Span(feed, subscriber.partition(), after, through);
    }

    private Batch<Message> batchOf(List<Delta> deltas, Cursor from, Cursor to, long pending) {
        return deltas.isEmpty()
                ? new Batch<>(List.of(), to, pending, false)
                : batchOf(writer.write(deltas, from, to), pending);
    }

    private static Batch<Message> batchOf(Message message, long pending) {
        return new Batch<>(Collections.nCopies(Math.max(1, message.changes()), message), message.to(), pending, false);
    }
}
