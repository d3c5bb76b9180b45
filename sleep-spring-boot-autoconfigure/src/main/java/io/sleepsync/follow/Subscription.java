package io.sleepsync.follow;

import io.sleepsync.store.Feed;
import io.sleepsync.store.Partitioning;
import io.sleepsync.store.SubscriptionRow;
import io.sleepsync.wire.Remote;
import io.sleepsync.wire.WebhookSecret;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import tools.jackson.databind.json.JsonMapper;

/**
 * What a caller has asked for over HTTP. It is stored as JSON, so its components keep their names.
 *
 * @param terms what guarded the feed at that time
 */
public record Subscription(
        String id,
        String partition,
        String callback,
        String secret,
        Preferences preferences,
        Owner owner,
        String terms) {

    static Subscription of(SubscriptionRow row) {
        return JsonMapper.shared().readValue(Objects.requireNonNull(row.details()), Subscription.class);
    }

    /** A change of these can change who may read a partition, or what a partition's key stands for. */
    static String termsOf(Feed feed) {
        Partitioning partitioning = feed.partitioning();
        boolean tenant = partitioning.currentTenant() != null;
        return List.of(feed.access(), feed.routed(), tenant, partitioning.variables())
                .toString();
    }

    String json() {
        return JsonMapper.shared().writeValueAsString(this);
    }

    Subscriber subscriberOf(Feed feed) {
        return new Subscriber(
                Subscriber.nameFor(id),
                feed,
                partition,
                new Remote(callback, Map.of()),
                WebhookSecret.parse(secret),
                preferences);
    }

    /** Where a right was needed to make it, that right may end. */
    boolean expiresOn(Feed feed) {
        return owner.name() != null
                || !Set.of("", "permitAll", "permitAll()")
                        .contains(feed.access().strip());
    }

    /** Leaves out the secret and the callback. */
    @Override
    public String toString() {
        return "Subscription " + id;
    }
}
