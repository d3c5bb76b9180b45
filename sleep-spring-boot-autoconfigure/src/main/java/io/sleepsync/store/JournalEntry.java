package io.sleepsync.store;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One committed write. When a round meets several writes of an id, only the last carries {@code before} and
 * {@code after}, and these span them all.
 *
 * @param generation the id's generation after this write's round
 * @param at when the write was published
 * @param before the document that the write replaced; null if there was none
 * @param after the document that it left; null for a delete
 */
public record JournalEntry(
        long seq,
        String partition,
        String id,
        long generation,
        Operation operation,
        Effect effect,
        Instant at,
        byte @Nullable [] before,
        byte @Nullable [] after) {

    /** What the write did. Stored by position. */
    public enum Operation {
        INSERT,
        UPDATE,
        DELETE
    }

    /** What is known of the write's outcome. Stored by position. */
    public enum Effect {
        /** The document changed. */
        CHANGED,
        /** The document stayed as it was; only potential subscribers hear of it. */
        UNCHANGED,
        /** A later write came before this one was published, so the entry has no content. */
        SUPERSEDED
    }
}
