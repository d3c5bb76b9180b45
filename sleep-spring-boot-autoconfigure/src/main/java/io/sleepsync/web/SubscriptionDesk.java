package io.sleepsync.web;

import io.sleepsync.follow.Owner;
import io.sleepsync.follow.PartitionPath;
import io.sleepsync.follow.Subscription;
import io.sleepsync.follow.Subscriptions;
import io.sleepsync.store.Feed;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes, finds and removes subscriptions, and shows them as their owners may see them. Every call blocks. */
record SubscriptionDesk(Subscriptions subscriptions) {

    Subscriptions.Entry subscribe(Feed feed, String partition, Owner owner, Subscriptions.Request wish) {
        try {
            return subscriptions.subscribe(feed, partition, owner, wish);
        } catch (Subscriptions.LimitReached e) {
            throw new HttpError(429, "too_many_subscriptions", String.valueOf(e.getMessage()));
        }
    }

    List<Map<String, Object>> list(Feed feed, String partition, @Nullable String owner) {
        return subscriptions.list(feed, partition, owner).stream()
                .map(entry -> view(feed, entry))
                .toList();
    }

    Map<String, Object> find(Feed feed, String partition, @Nullable String owner, String id) {
        return list(feed, partition, owner).stream()
                .filter(view -> id.equals(view.get("id")))
                .findFirst()
                .orElseThrow(() -> HttpError.notFound("You have no such subscription to this feed."));
    }

    void remove(Feed feed, String partition, @Nullable String owner, String id) {
        find(feed, partition, owner, id);
        subscriptions.remove(feed, partition, owner, id);
    }

    /** Callers who are not logged in cannot be told apart, so only the first of them learns the secret. */
    Map<String, Object> withSecret(Feed feed, Subscriptions.Entry entry) {
        Map<String, Object> view = view(feed, entry);
        if (entry.created() || entry.subscription().owner().name() != null) {
            view.put("secret", entry.subscription().secret());
        }
        return view;
    }

    private Map<String, Object> view(Feed feed, Subscriptions.Entry entry) {
        Subscription subscription = entry.subscription();
        Map<String, Object> view = new LinkedHashMap<>();
        view.put("id", subscription.id());
        view.put("feed", PartitionPath.of(feed, subscription.partition()));
        view.put("callback", subscription.callback());
        view.put("differences", subscription.preferences().differences().label());
        view.put("format", subscription.preferences().format().label());
        if (entry.expiresAt() != null) {
            view.put("expires", entry.expiresAt().toString());
        }
        // The last error stays out: it quotes the callback's answer, which the caller may have no other way to read.
        subscriptions.status(subscription).ifPresent(status -> {
            view.put("state", status.state().name().toLowerCase(Locale.ROOT));
            view.put("pending", status.lag());
            view.put("failures", status.failures());
        });
        return view;
    }
}
