package io.sleepsync.web;

import io.sleepsync.wire.FeedFormat;
import io.sleepsync.wire.FeedRow;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which rows of a log a client wants, and in what form. Clients with equal selections can share their reads.
 *
 * @param history whether to read the journal instead of the changelog
 * @param activeOnly whether to leave tombstones out
 * @param origins whether rows of the changelog carry their origin
 * @param ids the only ids wanted; null for all
 */
record Selection(
        FeedFormat format,
        boolean history,
        boolean descending,
        boolean activeOnly,
        boolean origins,
        @Nullable Set<String> ids) {

    boolean includes(FeedRow row) {
        return !(activeOnly && row.deleted()) && (ids == null || ids.contains(row.id()));
    }

    Selection withTombstones() {
        return new Selection(format, history, descending, false, origins, ids);
    }
}
