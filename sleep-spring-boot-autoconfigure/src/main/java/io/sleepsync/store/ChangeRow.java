package io.sleepsync.store;

import org.jspecify.annotations.Nullable;

/**
 * The latest change of one id in one partition.
 *
 * @param generation counts the id's changes, across deletes
 * @param body a JSON object in UTF-8 with no line break; null for a tombstone, if not asked for, or if none is stored
 * @param origin the ids of the logs that a replicated change has come through, first to last, with commas between; null
 *     for this app's own change, or if not asked for
 */
public record ChangeRow(
        long seq,
        String partition,
        String id,
        long generation,
        boolean deleted,
        byte @Nullable [] body,
        @Nullable String origin) {}
