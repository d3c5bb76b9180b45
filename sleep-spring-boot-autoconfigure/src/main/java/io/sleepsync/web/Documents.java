package io.sleepsync.web;

import io.sleepsync.store.ChangeRow;
import io.sleepsync.store.Changelog;
import io.sleepsync.store.Database;
import io.sleepsync.store.DocumentIndex;
import io.sleepsync.store.Feed;
import io.sleepsync.wire.CouchDocuments;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Looks up the documents of one partition by ids that a client sent. */
record Documents(Database database, Feed feed, String partition) {

    /** About how much of an answer is in memory at once, also for a client that has stopped reading. */
    static final int BATCH_BYTES = 128 << 10;

    static final int BATCH_IDS = 500;

    DocumentIndex index() {
        return new DocumentIndex(database, feed, partition);
    }

    /** The rows of those of the feed's own ids that exist. */
    Map<String, ChangeRow> find(Collection<String> ids, boolean bodies) {
        Map<String, ChangeRow> rows = new HashMap<>();
        new Changelog(database).find(feed, partition, storable(ids), bodies).forEach(row -> rows.put(row.id(), row));
        return rows;
    }

    /** The rows of the first of these ids, as many as make a batch and at least one, with an empty place for each miss. */
    List<Optional<ChangeRow>> findFirst(List<String> couchIds, boolean bodies) {
        List<String> batch = couchIds.subList(0, Math.min(couchIds.size(), BATCH_IDS));
        if (bodies && batch.size() > 1) {
            Map<String, Integer> sizes = index().sizes(storable(ownIds(batch)));
            int count = 0;
            for (long bytes = 0; count < batch.size() && bytes < BATCH_BYTES; count++) {
                bytes += sizes.getOrDefault(CouchDocuments.unescape(batch.get(count)), 0);
            }
            batch = batch.subList(0, count);
        }
        Map<String, ChangeRow> found = new HashMap<>();
        find(ownIds(batch), bodies).forEach((id, row) -> found.put(CouchDocuments.escape(id), row));
        return batch.stream().map(id -> Optional.ofNullable(found.get(id))).toList();
    }

    /** Turns CouchDB's ids into the feed's own, and drops those that no id is escaped to. */
    static Set<String> ownIds(List<String> couchIds) {
        return couchIds.stream()
                .filter(id -> CouchDocuments.escape(CouchDocuments.unescape(id)).equals(id))
                .map(CouchDocuments::unescape)
                .collect(Collectors.toSet());
    }

    static String notShown(Feed feed) {
        String entity = feed.type().getSimpleName();
        return "This feed carries only ids. To show documents, write @Syncable(document = " + entity + ".class) on "
                + entity + ", name a record of the fields to show there, or add a DocumentMapper<" + entity + "> bean.";
    }

    /** PostgreSQL refuses a NUL in text, so no id has one. */
    private static List<String> storable(Collection<String> ids) {
        return ids.stream().filter(id -> id.indexOf('\0') < 0).toList();
    }
}
