package io.sleepsync.follow;

import io.sleepsync.follow.FollowerStatus.State;
import io.sleepsync.store.Cursor;
import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedState;
import io.sleepsync.store.Sql;
import io.sleepsync.store.SubscriptionRow;
import io.sleepsync.store.SubscriptionTable;
import io.sleepsync.wire.WebhookSecret;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Makes, lists and removes the subscriptions of callers, whom the caller of this class has let into the partition. */
public final class Subscriptions {

    /**
     * A caller's wish.
     *
     * @param secret for a subscription that is new
     * @param since where a new one starts; null for now
     */
    public record Request(
            URI callback,
            Preferences preferences,
            WebhookSecret secret,
            @Nullable Long since) {}

    /**
     * A subscription as its owner sees it.
     *
     * @param expiresAt null if it does not expire
     */
    public record Entry(Subscription subscription, @Nullable Instant expiresAt, boolean created) {}

    /** There are as many subscriptions as there may be. */
    public static final class LimitReached extends RuntimeException {

        private static final long serialVersionUID = 1L;

        LimitReached(String message) {
            super(message);
        }
    }

    private static final Instant NEVER = Instant.ofEpochMilli(Long.MAX_VALUE);

    private final SubscriberContext context;
    private final Subscribers subscribers;

    public Subscriptions(SubscriberContext context, Subscribers subscribers) {
        this.context = context;
        this.subscribers = subscribers;
    }

    /** Makes a subscription, or renews the owner's one with this callback and these differences at its position. */
    public Entry subscribe(Feed feed, String partition, Owner owner, Request request) {
        // Earlier commits get their numbers first, so that they are not taken for news.
        context.heads().fresh(feed).join();
        Entry entry = context.feeds().locked(feed, (sql, state) -> store(sql, state, feed, partition, owner, request));
        // From here on, this instance also records the saves that change nothing.
        context.heads().changed(feed);
        context.heads().fresh(feed).join();
        subscribers.refresh();
        // A pause without failures is an operator's, and not the owner's to end.
        status(entry.subscription())
                .filter(status -> !entry.created() && (status.failures() > 0 || status.state() == State.NEEDS_RESYNC))
                .ifPresent(status -> context.followers().resume(status.name()));
        return entry;
    }

    public List<Entry> list(Feed feed, String partition, @Nullable String owner) {
        return context.database().read(sql -> SubscriptionTable.of(sql, feed)).stream()
                .filter(row -> belongs(row, partition, owner))
                .map(row -> entry(row, false))
                .toList();
    }

    /** Empty for a moment after another instance has made the subscription. */
    public Optional<FollowerStatus> status(Subscription subscription) {
        return context.followers().status(Subscriber.nameFor(subscription.id()));
    }

    /** Returns whether the owner had that subscription. */
    public boolean remove(Feed feed, String partition, @Nullable String owner, String id) {
        String name = Subscriber.nameFor(id);
        boolean removed = context.remove(feed, name, row -> belongs(row, partition, owner));
        if (removed) {
            context.followers().remove(name);
        }
        return removed;
    }

    private Entry store(Sql sql, FeedState state, Feed feed, String partition, Owner owner, Request request) {
        List<SubscriptionRow> rows = SubscriptionTable.of(sql, feed).stream()
                .filter(row -> row.details() != null)
                .toList();
        Optional<SubscriptionRow> same = rows.stream()
                .filter(row -> belongs(row, partition, owner.name()) && asksTheSame(Subscription.of(row), request))
                .findFirst();
        Optional<Subscription> earlier = same.map(Subscription::of);
        if (same.isEmpty()) {
            checkRoom(rows, owner);
        }
        Subscription subscription = new Subscription(
                earlier.map(Subscription::id).orElseGet(() -> UUID.randomUUID().toString()),
                partition,
                request.callback().toString(),
                earlier.map(Subscription::secret).orElseGet(request.secret()::reveal),
                request.preferences(),
                owner,
                Subscription.termsOf(feed));
        Subscriber subscriber = subscription.subscriberOf(feed);
        long since = Objects.requireNonNullElse(request.since(), state.head());
        Cursor start = same.map(SubscriptionRow::start).orElseGet(() -> context.begin(sql, state, subscriber, since));
        Instant expiry = subscription.expiresOn(feed)
                ? Instant.now().plus(context.limits().renewWithin())
                : NEVER;
        SubscriptionRow row = new SubscriptionRow(feed.id(), subscriber.name(), start, expiry, subscription.json());
        SubscriptionTable.put(sql, row);
        return entry(row, same.isEmpty());
    }

    private void checkRoom(List<SubscriptionRow> rows, Owner owner) {
        SubscriberLimits limits = context.limits();
        if (rows.size() >= limits.maxPerFeed()) {
            throw new LimitReached("This feed has " + limits.maxPerFeed()
                    + " subscriptions, which is all that sleep.subscriptions.max-per-feed allows.");
        }
        String name = owner.name();
        long own = rows.stream()
                .filter(row ->
                        name != null && name.equals(Subscription.of(row).owner().name()))
                .count();
        if (own >= limits.maxPerCaller()) {
            throw new LimitReached("You have " + limits.maxPerCaller() + " subscriptions to this feed, which is all"
                    + " that sleep.subscriptions.max-per-caller allows. Remove one first.");
        }
    }

    private static boolean belongs(SubscriptionRow row, String partition, @Nullable String owner) {
        if (row.details() == null) {
            return false;
        }
        Subscription subscription = Subscription.of(row);
        return subscription.partition().equals(partition)
                && Objects.equals(subscription.owner().name(), owner);
    }

    private static boolean asksTheSame(Subscription subscription, Request request) {
        return subscription.callback().equals(request.callback().toString())
                && subscription.preferences().differences()
                        == request.preferences().differences();
    }

    private static Entry entry(SubscriptionRow row, boolean created) {
        return new Entry(Subscription.of(row), row.expiresAt().equals(NEVER) ? null : row.expiresAt(), created);
    }
}
