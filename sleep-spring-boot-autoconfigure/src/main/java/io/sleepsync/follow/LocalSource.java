package io.sleepsync.follow;

import io.sleepsync.store.ChangeRow;
import io.sleepsync.store.Changelog;
import io.sleepsync.store.Chunk;
import io.sleepsync.store.Cursor;
import io.sleepsync.store.Database;
import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedState;
import io.sleepsync.store.Feeds;
import io.sleepsync.store.Heads;
import io.sleepsync.store.Span;
import io.sleepsync.store.Sql;
import io.sleepsync.wire.CouchDocuments;
import io.sleepsync.wire.JsonBytes;
import io.sleepsync.wire.Revisions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the changelog of one of this app's feeds. */
public final class LocalSource<T> implements Source<T> {

    private static final int BATCH_BYTES = 4 << 20;

    /**
     * What to read.
     *
     * @param partition a partition's key; null for all of them
     */
    public record Place(
            Database database,
            Heads heads,
            Feed feed,
            @Nullable String partition) {}

    private final Place place;
    private final Changelog changelog;
    private final Feeds feeds;
    private final HeadWait headWait;
    private final BiFunction<FeedState, ChangeRow, T> item;
    private final ToIntFunction<T> addedBytes;

    /** The state of a backlog that is being read, which saves asking for a fresh one with every page. */
    private Heads.@Nullable Fresh backlog;

    private LocalSource(Place place, BiFunction<FeedState, ChangeRow, T> item, ToIntFunction<T> addedBytes) {
        this.place = place;
        this.changelog = new Changelog(place.database());
        this.feeds = new Feeds(place.database());
        this.headWait = new HeadWait(place.heads(), place.feed());
        this.item = item;
        this.addedBytes = addedBytes;
    }

    public static Source<ChangeRow> ofRows(Place place) {
        return new LocalSource<>(place, (state, row) -> row, row -> 0);
    }

    public static Source<Document> ofDocuments(Place place) {
        return new LocalSource<>(place, (state, row) -> document(state, row, row.body()), document -> 0);
    }

    /** Gives documents in CouchDB's form, with their ancestry, just as the replication source serves them. */
    public static Source<Document> ofRevisions(Place place) {
        return new LocalSource<>(
                place, LocalSource::revision, document -> document.body() == null ? 0 : document.body().length);
    }

    @Override
    public Batch<T> read(Cursor after, int limit, Duration wait, Halt halt) throws InterruptedException {
        long since = after.number();
        Heads.Fresh fresh =
                backlog != null && backlog.state().head() > since ? backlog : headWait.awaitPast(since, wait, halt);
        backlog = null;
        FeedState state = fresh.state();
        state.checkCursor(since);
        if (since == state.head()) {
            return new Batch<>(List.of(), after, 0, fresh.behind());
        }
        Span span = new Span(place.feed(), place.partition(), since, state.head());
        Chunk<ChangeRow> chunk = changelog.readWithOrigins(span, true, false, limit);
        List<T> items = itemsOf(state, chunk.rows());
        long last = items.isEmpty() ? since : chunk.rows().get(items.size() - 1).seq();
        boolean all = chunk.exhausted() && items.size() == chunk.rows().size();
        long pending = all ? 0 : changelog.count(span.after(last));
        if (pending > 0) {
            backlog = fresh;
        }
        return new Batch<>(items, Cursor.at(pending > 0 ? last : state.head()), pending, fresh.behind());
    }

    @Override
    public Set<String> movedPast(Cursor cursor, List<String> ids, Halt halt) {
        // PostgreSQL refuses a NUL in text, even to compare with.
        List<String> storable = ids.stream().filter(id -> id.indexOf('\0') < 0).toList();
        return changelog.find(place.feed(), Objects.requireNonNull(place.partition()), storable, false).stream()
                .filter(row -> row.seq() > cursor.number())
                .map(ChangeRow::id)
                .collect(Collectors.toSet());
    }

    @Override
    public Cursor seek(Sql sql, String seq) {
        long number = new Cursor(seq, "").number();
        Feeds.lock(sql, place.feed()).checkCursor(number);
        return Cursor.at(number);
    }

    @Override
    public OptionalLong lag(Cursor after) {
        long head = feeds.state(place.feed()).head();
        return OptionalLong.of(changelog.count(new Span(place.feed(), place.partition(), after.number(), head)));
    }

    @Override
    public void rest() {
        backlog = null;
        headWait.rest();
    }

    private List<T> itemsOf(FeedState state, List<ChangeRow> rows) {
        List<T> items = new ArrayList<>();
        for (long bytes = 0; items.size() < rows.size() && bytes < BATCH_BYTES; ) {
            T next = item.apply(state, rows.get(items.size()));
            items.add(next);
            bytes += addedBytes.applyAsInt(next);
        }
        return items;
    }

    private static Document revision(FeedState state, ChangeRow row) {
        JsonBytes json = new JsonBytes();
        CouchDocuments.write(
                json, state.epoch(), row.id(), row.generation(), row.deleted(), row.body(), Revisions.DEFAULT_DEPTH);
        return document(state, row, json.toByteArray());
    }

    private static Document document(FeedState state, ChangeRow row, byte @Nullable [] body) {
        return new Document(
                Long.toString(row.seq()), row.id(), row.deleted(), body, Document.originOf(row.origin(), state.uuid()));
    }
}
