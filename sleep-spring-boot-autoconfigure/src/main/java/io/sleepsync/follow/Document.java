package io.sleepsync.follow;

import org.jspecify.annotations.Nullable;

/**
 * A change on its way into a {@link Copy}: from a local or a remote feed, from those set aside, or from pruning.
 *
 * @param body a JSON object in UTF-8, if there is one
 */
public record Document(String seq, String id, boolean deleted, byte @Nullable [] body) {}
