package io.sleepsync.follow;

import io.sleepsync.store.ChangeRow;
import io.sleepsync.store.Cursor;
import io.sleepsync.store.Feed;
import io.sleepsync.store.JournalEntry;
import io.sleepsync.store.JournalEntry.Effect;
import io.sleepsync.store.JournalEntry.Operation;
import io.sleepsync.store.Message;
import io.sleepsync.store.Partitioning;
import io.sleepsync.wire.Delta;
import io.sleepsync.wire.DeltaBodies;
import io.sleepsync.wire.DeltaFormat;
import io.sleepsync.wire.DocumentDelta;
import io.sleepsync.wire.DocumentDelta.Row;
import io.sleepsync.wire.GraphDelta;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Decides what one subscriber is told of the rows of the journal and the changelog, and writes it down. */
final class MessageWriter {

    private final Feed feed;
    private final Preferences preferences;
    private final boolean allPartitions;
    private final DeltaBodies bodies;

    MessageWriter(Subscriber subscriber) {
        this.feed = subscriber.feed();
        this.preferences = subscriber.preferences();
        this.allPartitions = subscriber.partition() == null;
        String path = PartitionPath.of(feed, Objects.requireNonNullElse(subscriber.partition(), Partitioning.WHOLE));
        this.bodies = new DeltaBodies(path, preferences.format(), preferences.differences());
    }

    /** Whether each journal entry needs a message of its own, because the body quotes its query. */
    boolean oneEntryEach() {
        return feed.content() == Feed.Content.TRIPLES && preferences.format() == DeltaFormat.TYPED_TRIPLES;
    }

    /** Entries up to {@code wholeThrough} are told as whole documents. */
    List<Delta> ofWrites(List<JournalEntry> entries, long wholeThrough) {
        List<Delta> deltas = new ArrayList<>();
        for (JournalEntry entry : entries) {
            if (preferences.potential() || entry.effect() == Effect.CHANGED) {
                Delta delta = ofWrite(entry, entry.seq() <= wholeThrough);
                if (delta != null) {
                    deltas.add(delta);
                }
            }
        }
        return deltas;
    }

    /** A tombstone has no content left that triples could delete. */
    List<Delta> ofCurrentRows(List<ChangeRow> rows) {
        return rows.stream()
                .filter(current -> !current.deleted() || preferences.format() == DeltaFormat.CHANGES)
                .<Delta>map(current -> {
                    Row row = row(current.seq(), current.partition(), current.id(), current.deleted());
                    return feed.content() == Feed.Content.IDS
                            ? DocumentDelta.idOnly(row)
                            : DocumentDelta.replacing(row, null, current.body());
                })
                .toList();
    }

    Message write(List<Delta> deltas, Cursor from, Cursor to) {
        String id = "msg_" + UUID.randomUUID().toString().replace("-", "");
        return new Message(id, from, to, deltas.size(), bodies.write(deltas, from.equals(Cursor.START)));
    }

    private @Nullable Delta ofWrite(JournalEntry entry, boolean whole) {
        if (feed.content() == Feed.Content.TRIPLES) {
            return GraphDelta.parse(entry.seq(), Objects.requireNonNull(entry.after()), preferences.differences());
        }
        Row row = row(entry.seq(), entry.partition(), entry.id(), entry.operation() == Operation.DELETE);
        if (feed.content() == Feed.Content.IDS) {
            return DocumentDelta.idOnly(row);
        }
        if (whole) {
            return DocumentDelta.replacing(row, entry.before(), entry.after());
        }
        DocumentDelta delta = DocumentDelta.between(
                row, entry.before(), entry.after(), preferences.differences(), preferences.format());
        // That a row came or went is news even if it has no value to show for it.
        boolean stayed = entry.before() != null && entry.after() != null;
        return delta.isEmpty() && stayed && !preferences.potential() ? null : delta;
    }

    private Row row(long seq, String partition, String id, boolean deleted) {
        return new Row(
                seq,
                PartitionPath.of(feed, partition),
                allPartitions ? Partitioning.values(partition) : List.of(),
                id,
                deleted);
    }
}
