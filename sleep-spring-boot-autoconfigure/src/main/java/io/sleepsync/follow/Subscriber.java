package io.sleepsync.follow;

import io.sleepsync.store.Feed;
import io.sleepsync.wire.Remote;
import io.sleepsync.wire.WebhookSecret;
import org.jspecify.annotations.Nullable;

/**
 * A service that is called when a feed changes.
 *
 * @param name its follower's name
 * @param partition the key of the partition that it hears of; null for all of them
 * @param secret null if its messages are not signed
 */
public record Subscriber(
        String name,
        Feed feed,
        @Nullable String partition,
        Remote callback,
        @Nullable WebhookSecret secret,
        Preferences preferences) {

    /** Keeps subscribers apart from other followers, and from other readers of the journal. */
    static final String PREFIX = "subscriber.";

    public static String nameFor(String key) {
        return PREFIX + key;
    }
}
