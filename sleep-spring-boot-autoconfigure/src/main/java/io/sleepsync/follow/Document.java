package io.sleepsync.follow;

import org.jspecify.annotations.Nullable;

/**
 * A change on its way into a {@link Copy}: from a local or a remote feed, from those set aside, or from pruning.
 *
 * @param body a JSON object in UTF-8, if there is one
 * @param origin the ids of the logs that it has come through, the source's last, with commas between; null if unknown
 */
public record Document(
        String seq,
        String id,
        boolean deleted,
        byte @Nullable [] body,
        @Nullable String origin) {

    /** The origin of a row that is read from this log. CouchDB's has no id. */
    static @Nullable String originOf(@Nullable String earlier, String logId) {
        if (logId.isEmpty()) {
            return null;
        }
        return earlier == null ? logId : earlier + ',' + logId;
    }

    public boolean cameThrough(String logId) {
        return origin != null && origin.contains(logId);
    }
}
