package io.sleepsync.follow;

import io.sleepsync.store.Cursor;
import io.sleepsync.store.Daemons;
import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedCatalog;
import io.sleepsync.store.JournalHold;
import io.sleepsync.store.Outbox;
import io.sleepsync.store.SubscriptionRow;
import io.sleepsync.store.SubscriptionTable;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;

/** Keeps a follower for each subscriber: those in this instance's settings, and those that registered anywhere. */
public final class Subscribers implements SmartLifecycle {

    private static final Log log = LogFactory.getLog(Subscribers.class);

    private static final Duration POLL = Duration.ofSeconds(1);
    /** For an app that has no subscribers, and takes none. */
    private static final Duration IDLE_POLL = Duration.ofMinutes(1);

    private final SubscriberContext context;
    private final List<Subscriber> configured;
    private final Owner.@Nullable Rights rights;
    private final Map<Integer, Feed> feeds = new HashMap<>();
    private final SubscriberUpkeep upkeep;
    private Map<String, Subscription> registered = Map.of();
    private boolean idle;
    private volatile @Nullable CountDownLatch stopSignal;

    /** An instance that has no way to check rights leaves the subscriptions made over HTTP to the others. */
    public Subscribers(
            SubscriberContext context,
            FeedCatalog catalog,
            List<Subscriber> configured,
            Owner.@Nullable Rights rights) {
        this.context = context;
        this.configured = configured;
        this.rights = rights;
        catalog.all().forEach(feed -> feeds.put(feed.id(), feed));
        this.upkeep = new SubscriberUpkeep(context, feeds, configured);
    }

    /** Before the publisher, so that no write of this run of the app is numbered without being journalled. */
    @Override
    public int getPhase() {
        return -1;
    }

    @Override
    public void start() {
        configured.forEach(this::enrol);
        refresh();
        CountDownLatch signal = new CountDownLatch(1);
        stopSignal = signal;
        new Daemons("subscribers").newThread(() -> poll(signal)).start();
    }

    /** Waits for a refresh that is under way, which needs the database. */
    @Override
    public synchronized void stop() {
        CountDownLatch signal = stopSignal;
        stopSignal = null;
        if (signal != null) {
            signal.countDown();
        }
    }

    @Override
    public boolean isRunning() {
        return stopSignal != null;
    }

    /** Brings this instance's followers in line with the table. */
    synchronized void refresh() {
        // Holds are read first, so that one without a row is left over and not being added.
        List<JournalHold> holds = context.database().read(JournalHold::all);
        List<SubscriptionRow> rows = context.database().read(SubscriptionTable::all);
        Map<String, Subscription> current = new HashMap<>();
        for (SubscriptionRow row : rows) {
            Feed feed = feeds.get(row.feedId());
            if (feed != null && row.details() != null && rights != null) {
                Subscription subscription = Subscription.of(row);
                current.put(row.name(), subscription);
                Subscription known = registered.get(row.name());
                if (known == null || !known.preferences().equals(subscription.preferences())) {
                    follow(subscription.subscriberOf(feed), row.start(), new Permit(context, rights, feed, row.name()));
                }
            }
        }
        registered.keySet().stream().filter(name -> !current.containsKey(name)).forEach(context.followers()::remove);
        registered = current;
        upkeep.run(rows, holds);
        idle = rows.isEmpty() && context.limits().allowedCallbacks().isEmpty();
    }

    private void enrol(Subscriber subscriber) {
        Feed feed = subscriber.feed();
        Cursor start = context.feeds().locked(feed, (sql, state) -> {
            Cursor first = SubscriptionTable.find(sql, feed, subscriber.name())
                    .map(SubscriptionRow::start)
                    .orElseGet(() -> context.begin(sql, state, subscriber, state.head()));
            // It may want other differences than it did.
            JournalHold.find(sql, feed, subscriber.name())
                    .ifPresent(hold -> context.hold(sql, subscriber, hold.position()));
            Instant expiry = Instant.now().plus(context.limits().keepUnconfigured());
            SubscriptionTable.put(sql, new SubscriptionRow(feed.id(), subscriber.name(), first, expiry, null));
            return first;
        });
        context.heads().changed(feed);
        follow(subscriber, start, () -> {});
        log.info(subscriber.name() + " is told the "
                + subscriber.preferences().differences().label() + " differences of " + feed.path() + " at "
                + subscriber.callback());
    }

    private void follow(Subscriber subscriber, Cursor start, Runnable permit) {
        SubscriberLimits limits = context.limits();
        Preferences wanted = subscriber.preferences();
        Outbox outbox = new Outbox(context.database(), subscriber.name());
        context.followers()
                .add(new Follower<>(
                        subscriber.name(),
                        Follower.Kind.SUBSCRIBER,
                        // Without the callback, so that a subscriber whose URL is corrected keeps its place.
                        "differences of " + subscriber.feed().name(),
                        start,
                        new Pace(
                                wanted.batchSize(),
                                wanted.interval(),
                                limits.maxChangesPerMessage(),
                                limits.pauseAfter()),
                        new SubscriberSource(context, subscriber, outbox),
                        new Webhook(subscriber, outbox, limits.timeout(), permit)));
    }

    private void poll(CountDownLatch stop) {
        try {
            while (!stop.await(pause().toMillis(), TimeUnit.MILLISECONDS)) {
                refreshUnless(stop);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized Duration pause() {
        return idle ? IDLE_POLL : POLL;
    }

    private synchronized void refreshUnless(CountDownLatch stop) {
        try {
            if (stop.getCount() > 0) {
                refresh();
            }
        } catch (RuntimeException | OutOfMemoryError e) {
            log.debug("The subscribers could not be refreshed", e);
        }
    }
}
