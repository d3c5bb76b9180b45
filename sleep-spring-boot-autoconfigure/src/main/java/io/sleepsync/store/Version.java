package io.sleepsync.store;

import org.jspecify.annotations.Nullable;

/**
 * A changelog row as the publisher sees it.
 *
 * @param digest identifies the content; null for a tombstone
 * @param body the document, where the feed stores one and it was asked for
 * @param origin as in {@link ChangeRow}; only written
 */
public record Version(
        String id,
        String partition,
        long seq,
        long generation,
        byte @Nullable [] digest,
        byte @Nullable [] body,
        @Nullable String origin) {

    public boolean deleted() {
        return digest == null;
    }
}
