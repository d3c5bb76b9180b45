package io.sleepsync.web;

import io.sleepsync.store.ChangeRow;
import io.sleepsync.store.Changelog;
import io.sleepsync.store.Chunk;
import io.sleepsync.store.Database;
import io.sleepsync.store.Feeds;
import io.sleepsync.store.Journal;
import io.sleepsync.store.JournalEntry;
import io.sleepsync.store.Span;
import io.sleepsync.wire.FeedRow;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a feed's changelog or journal for clients. Every call blocks on the database. */
final class Pages {

    /** Up to this many ids are looked up by key; for more, the log is read through. */
    private static final int FEW_IDS = 100;
    /** A look-up by key cannot stop at a size, as a read of a span does. */
    private static final int BODIES_BY_KEY = 8;

    private static final int MAX_TOUCHED = 4000;

    private final Database database;
    private final Feeds feeds;
    private final Changelog changelog;
    private final Journal journal;

    Pages(Database database) {
        this.database = database;
        this.feeds = new Feeds(database);
        this.changelog = new Changelog(database);
        this.journal = new Journal(database);
    }

    /** Tells {@code restKnown} where the next page starts before it encodes this one. */
    Page read(Span span, Selection selection, int limit, long epoch, Consumer<Span> restKnown) {
        Set<String> ids = selection.ids();
        Chunk<FeedRow> chunk;
        if (selection.history()) {
            chunk = readJournal(span, selection, limit);
        } else if (selection.origins()) {
            chunk = rows(
                    changelog.readWithOrigins(span, selection.format().documents(), selection.descending(), limit),
                    Pages::row);
        } else if (ids != null && ids.size() <= FEW_IDS) {
            chunk = readByKey(span, selection, ids);
        } else {
            chunk = rows(
                    changelog.read(span, selection.format().documents(), selection.descending(), limit), Pages::row);
        }
        List<FeedRow> rows = chunk.rows();
        Span rest;
        if (chunk.exhausted()) {
            rest = span.after(span.through());
        } else {
            rest = rows.isEmpty()
                    ? span
                    : Page.past(span, rows.get(rows.size() - 1).seq(), selection.descending());
        }
        restKnown.accept(rest);
        return Page.encode(rows.stream().filter(selection::includes).toList(), selection.format(), epoch, rest);
    }

    long count(Span span, Selection selection) {
        Set<String> ids = selection.ids();
        if (selection.history()) {
            return journal.count(span, Journal.View.OPERATIONS);
        }
        // Rows that have just moved past the head count too: a replica prunes the ids for which nothing is pending.
        Span left = selection.descending() ? span : span.through(Long.MAX_VALUE);
        return ids == null ? changelog.count(span) : find(left, ids, false).count();
    }

    /** Tells which partitions may have a row in a span that covers all of them. */
    Predicate<String> touched(Span span) {
        Chunk<ChangeRow> chunk = changelog.read(span, false, false, MAX_TOUCHED);
        Set<String> partitions = chunk.rows().stream().map(ChangeRow::partition).collect(Collectors.toSet());
        return chunk.exhausted() ? partitions::contains : partition -> true;
    }

    private Chunk<FeedRow> readJournal(Span span, Selection selection, int limit) {
        Journal.View view = selection.format().documents() ? Journal.View.HISTORY : Journal.View.OPERATIONS;
        Chunk<JournalEntry> chunk = journal.read(span, view, selection.descending(), limit);
        // A trim since the last check would have left a gap.
        feeds.state(span.feed()).checkJournalCursor(span.after());
        return rows(chunk, Pages::row);
    }

    private Chunk<FeedRow> readByKey(Span span, Selection selection, Set<String> ids) {
        Comparator<ChangeRow> rising = Comparator.comparingLong(ChangeRow::seq);
        Comparator<ChangeRow> order = selection.descending() ? rising.reversed() : rising;
        List<ChangeRow> all = find(span, ids, false).sorted(order).toList();
        if (!selection.format().documents()) {
            return rows(new Chunk<>(all, true), Pages::row);
        }
        List<String> first =
                all.stream().limit(BODIES_BY_KEY).map(ChangeRow::id).toList();
        return rows(
                new Chunk<>(find(span, first, true).sorted(order).toList(), first.size() == all.size()), Pages::row);
    }

    private Stream<ChangeRow> find(Span span, Collection<String> ids, boolean bodies) {
        return new Documents(database, span.feed(), Objects.requireNonNull(span.partition()))
                .find(ids, bodies).values().stream()
                        .filter(row -> row.seq() > span.after() && row.seq() <= span.through());
    }

    private static <T> Chunk<FeedRow> rows(Chunk<T> chunk, Function<T, FeedRow> row) {
        return new Chunk<>(chunk.rows().stream().map(row).toList(), chunk.exhausted());
    }

    private static FeedRow row(ChangeRow row) {
        return new FeedRow(row.seq(), row.id(), row.generation(), row.deleted(), row.body(), row.origin(), null);
    }

    private static FeedRow row(JournalEntry entry) {
        return new FeedRow(
                entry.seq(),
                entry.id(),
                entry.generation(),
                entry.operation() == JournalEntry.Operation.DELETE,
                entry.after(),
                null,
                new FeedRow.Operation(entry.operation().name().toLowerCase(Locale.ROOT), entry.at()));
    }
}
