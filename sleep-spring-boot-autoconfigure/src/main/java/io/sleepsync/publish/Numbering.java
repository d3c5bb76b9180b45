package io.sleepsync.publish;

import io.sleepsync.publish.LoadedRows.Digested;
import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedState;
import io.sleepsync.store.FeedState.Journaling;
import io.sleepsync.store.JournalEntry;
import io.sleepsync.store.JournalEntry.Effect;
import io.sleepsync.store.JournalEntry.Operation;
import io.sleepsync.store.Key.Kind;
import io.sleepsync.store.Partitioning;
import io.sleepsync.store.Round;
import io.sleepsync.store.Version;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides, row by row, what a round adds to the changelog and the journal, and gives out the numbers. */
final class Numbering {

    private final DocumentSource source;
    private final FeedState state;
    private final Origins origins;
    private final Instant now = Instant.now();
    private final List<Version> added = new ArrayList<>();
    private final List<Version> replaced = new ArrayList<>();
    private final List<JournalEntry> entries = new ArrayList<>();
    private long head;
    private int changes;
    private boolean unknownDelete;

    Numbering(DocumentSource source, FeedState state, Origins origins) {
        this.source = source;
        this.state = state;
        this.origins = origins;
        this.head = state.head();
    }

    boolean keepsJournal() {
        return source.feed().history() || state.journaling() != Journaling.NONE;
    }

    long head() {
        return head;
    }

    int changes() {
        return changes;
    }

    /** Whether an older row was deleted under an id that is not listed: the database may spell it otherwise. */
    boolean sawUnknownDelete() {
        return unknownDelete;
    }

    /** Returns whether the changelog changes. */
    boolean number(Slice slice, String id, List<Kind> operations) {
        int changesBefore = changes;
        Digested document = slice.document(id);
        List<Version> versions = slice.versions(id);
        Version previous = null;
        for (Version version : versions) {
            if (document != null && version.partition().equals(document.partition())) {
                previous = version;
            } else if (!version.deleted()) {
                // Where the row only moved, its writes belong to the partition that it is in now.
                change(id, version.partition(), version, null, null, document == null ? operations : List.of());
            }
        }
        if (document != null) {
            byte[] digest = document.digest();
            if (previous == null || !Arrays.equals(previous.digest(), digest)) {
                byte[] body = source.feed().content() == Feed.Content.DOCUMENTS ? document.content() : null;
                change(id, document.partition(), previous, digest, body, operations);
            } else {
                noChange(previous, operations);
            }
        } else if (versions.isEmpty() && operations.contains(Kind.DELETE) && !source.hidesRows()) {
            // Created and deleted between two rounds. Whoever made it may hold a copy.
            change(id, Partitioning.WHOLE, null, null, null, operations);
            unknownDelete |= !operations.contains(Kind.INSERT);
        }
        return changes > changesBefore;
    }

    private void change(
            String id,
            String partition,
            @Nullable Version previous,
            byte @Nullable [] digest,
            byte @Nullable [] body,
            List<Kind> operations) {
        long generation = (previous == null ? state.generationFloor() : previous.generation()) + 1;
        boolean superseded = journalEarlier(id, partition, generation, operations);
        Version version = new Version(id, partition, ++head, generation, digest, body, origins.of(id));
        (previous == null ? added : replaced).add(version);
        changes++;
        if (keepsJournal()) {
            boolean inserted = superseded
                    ? operations.get(operations.size() - 1) == Kind.INSERT
                    : previous == null || previous.deleted();
            Operation operation = digest == null ? Operation.DELETE : inserted ? Operation.INSERT : Operation.UPDATE;
            byte[] before = previous == null ? null : previous.body();
            entries.add(
                    new JournalEntry(head, partition, id, generation, operation, Effect.CHANGED, now, before, body));
        }
    }

    private void noChange(Version current, List<Kind> operations) {
        if (state.journaling() != Journaling.POTENTIAL) {
            return;
        }
        for (int i = 0; i < operations.size(); i++) {
            entries.add(new JournalEntry(
                    ++head,
                    current.partition(),
                    current.id(),
                    current.generation(),
                    Operation.UPDATE,
                    Effect.UNCHANGED,
                    now,
                    current.body(),
                    current.body()));
        }
    }

    /** Lists the writes before the last, whose outcome nobody can see any more. Returns whether there were any. */
    private boolean journalEarlier(String id, String partition, long generation, List<Kind> operations) {
        if (!keepsJournal() || operations.size() < 2) {
            return false;
        }
        for (Kind kind : operations.subList(0, operations.size() - 1)) {
            Operation operation = switch (kind) {
                case INSERT -> Operation.INSERT;
                case DELETE -> Operation.DELETE;
                default -> Operation.UPDATE;
            };
            entries.add(
                    new JournalEntry(++head, partition, id, generation, operation, Effect.SUPERSEDED, now, null, null));
        }
        return true;
    }

    /** Stores what has been numbered since the last call. */
    void flush(Round round) {
        if (!added.isEmpty() || !replaced.isEmpty() || !entries.isEmpty()) {
            round.write(added, replaced, entries, head);
            added.clear();
            replaced.clear();
            entries.clear();
        }
    }
}
