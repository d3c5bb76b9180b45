package io.sleepsync.web;

import io.sleepsync.store.ChangeRow;
import io.sleepsync.store.Changelog;
import io.sleepsync.store.Feed;
import io.sleepsync.wire.CouchDocuments;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Looks up the documents of one partition by ids that a client sent. */
record Documents(Changelog changelog, Feed feed, String partition) {

    /** The rows of those ids that exist, by id. */
    Map<String, ChangeRow> find(Collection<String> ids, boolean bodies) {
        // PostgreSQL refuses a NUL in text, so no id has one.
        List<String> possible =
                ids.stream().filter(id -> id.indexOf(0) < 0).distinct().toList();
        Map<String, ChangeRow> rows = new HashMap<>();
        if (!possible.isEmpty()) {
            changelog.find(feed, partition, possible, bodies).forEach(row -> rows.put(row.id(), row));
        }
        return rows;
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
}
