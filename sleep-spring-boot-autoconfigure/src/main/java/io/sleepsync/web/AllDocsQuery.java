package io.sleepsync.web;

import io.sleepsync.store.DocumentIndex.Bound;
import io.sleepsync.wire.CouchDocuments;
import jakarta.servlet.http.HttpServletRequest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What a request to {@code _all_docs} asks for.
 *
 * @param keys the ids to list, in this order; null for a range
 */
record AllDocsQuery(
        @Nullable List<String> keys,
        @Nullable Bound low,
        @Nullable Bound high,
        boolean descending,
        long skip,
        long limit,
        boolean includeDocs) {

    static AllDocsQuery parse(HttpServletRequest request) {
        Parameters given = new Parameters(request);
        boolean descending = given.flag("descending");
        long skip = given.number("skip", 0);
        long limit = given.number("limit", Long.MAX_VALUE);
        String start = key(given, "key", "startkey", "start_key");
        String end = key(given, "key", "endkey", "end_key");
        boolean inclusiveEnd = given.text("inclusive_end") == null || given.flag("inclusive_end");
        List<String> keys = given.strings("keys");
        if (keys != null) {
            List<String> ordered = new ArrayList<>(keys);
            if (descending) {
                Collections.reverse(ordered);
            }
            keys = ordered.stream().skip(skip).limit(limit).toList();
        }
        return new AllDocsQuery(
                keys,
                descending ? bound(end, inclusiveEnd, false) : bound(start, true, false),
                descending ? bound(start, true, true) : bound(end, inclusiveEnd, true),
                descending,
                skip,
                limit,
                given.flag("include_docs"));
    }

    private static @Nullable String key(Parameters given, String... names) {
        for (String name : names) {
            JsonNode key = given.json(name);
            if (key != null) {
                if (!key.isString()) {
                    throw HttpError.badRequest(name + " must be a JSON string, in double quotes.");
                }
                return key.asString();
            }
        }
        return null;
    }

    /** Clients page by adding a NUL to the last id, which means just after it. PostgreSQL cannot compare that. */
    private static @Nullable Bound bound(@Nullable String couchId, boolean inclusive, boolean high) {
        if (couchId == null) {
            return null;
        }
        int nul = couchId.indexOf('\0');
        return nul < 0
                ? new Bound(CouchDocuments.unescape(couchId), inclusive)
                : new Bound(CouchDocuments.unescape(couchId.substring(0, nul)), high);
    }
}
