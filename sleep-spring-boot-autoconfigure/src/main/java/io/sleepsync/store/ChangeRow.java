package io.sleepsync.store;

import org.jspecify.annotations.Nullable;

/**
 * The latest change of one id in one partition.
 *
 * @param generation counts the id's changes, across deletes
 * @param body a JSON object in UTF-8 with no line break; null for a tombstone, if not asked for, or if none is stored
 */
public record ChangeRow(
        long seq, String partition, String id, long generation, boolean deleted, byte @Nullable [] body) {}
