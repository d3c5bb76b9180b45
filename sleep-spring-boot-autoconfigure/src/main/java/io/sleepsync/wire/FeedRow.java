package io.sleepsync.wire;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One row of a feed's answer.
 *
 * @param id the feed's own id, not escaped
 * @param body a JSON object in UTF-8 with no line break; null if the row has no content
 * @param origin the logs that a replicated change has come through, if the client asked; otherwise null
 * @param operation what was done and when, in a row of the history; otherwise null
 */
public record FeedRow(
        long seq,
        String id,
        long generation,
        boolean deleted,
        byte @Nullable [] body,
        @Nullable String origin,
        @Nullable Operation operation) {

    /** The {@code op} and {@code at} of a row. */
    public record Operation(String name, Instant at) {}
}
