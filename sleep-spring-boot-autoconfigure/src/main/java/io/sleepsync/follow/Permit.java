package io.sleepsync.follow;

import io.sleepsync.store.Feed;
import io.sleepsync.store.SubscriptionRow;
import io.sleepsync.store.SubscriptionTable;
import io.sleepsync.wire.RemoteFailure;
import java.net.URI;
import java.time.Instant;

/** Checks, before each message, that a subscription made over HTTP could still be made now. */
record Permit(SubscriberContext context, Owner.Rights rights, Feed feed, String name) implements Runnable {

    private static final String RENEW = " Its owner can renew it by posting it again.";

    @Override
    public void run() {
        // Read each time, since it may have been renewed or removed through another instance.
        SubscriptionRow row = context.database()
                .read(sql -> SubscriptionTable.find(sql, feed, name))
                .orElseThrow(() -> new RemoteFailure("The subscription has been removed."));
        Subscription subscription = Subscription.of(row);
        if (!context.limits().allowedCallbacks().allows(URI.create(subscription.callback()))) {
            throw new RemoteFailure("The callback is no longer in sleep.subscriptions.allowed-callbacks.");
        }
        if (row.expiresAt().isBefore(Instant.now())) {
            throw new RemoteFailure("The subscription expired at " + row.expiresAt() + "." + RENEW);
        }
        if (!subscription.terms().equals(Subscription.termsOf(feed))) {
            throw new RemoteFailure("The feed's access rule has changed since the subscription was made." + RENEW);
        }
        if (!rights.mayRead(subscription.owner(), feed, subscription.partition())) {
            throw new RemoteFailure("The subscription's owner may no longer read the feed.");
        }
    }
}
