package io.sleepsync.wire;

import org.jspecify.annotations.Nullable;

/**
 * One row of a remote feed, not yet bound to a type.
 *
 * @param id the feed's own id, not {@linkplain CouchDocuments#escape escaped}
 * @param body a JSON object in UTF-8, if there is one
 * @param origin the logs that the change came through before it reached this feed, if any
 */
public record RemoteRow(
        String seq,
        String id,
        boolean deleted,
        byte @Nullable [] body,
        @Nullable String origin) {}
