package io.sleepsync.store;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What all instances know of a subscriber, apart from its follower's row.
 *
 * @param name its follower's name, and its name as a reader of the journal
 * @param start where it began
 * @param expiresAt until when its owner, or an instance that has it in its settings, has vouched for it
 * @param details what it asked for, as JSON; null if the app's settings say that
 */
public record SubscriptionRow(
        int feedId,
        String name,
        Cursor start,
        Instant expiresAt,
        @Nullable String details) {}
