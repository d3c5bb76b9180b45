package io.sleepsync.follow;

import io.sleepsync.store.Feed;
import io.sleepsync.store.FollowerRow.Mode;
import io.sleepsync.store.FollowerTable;
import io.sleepsync.store.JournalHold;
import io.sleepsync.store.SubscriptionRow;
import io.sleepsync.store.SubscriptionTable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * Keeps dead and forgotten subscribers from growing the journal. Letting go of entries is always safe: a subscriber
 * that finds its hold gone resyncs. Feeds that this instance does not know are left alone.
 *
 * @param feeds by id
 */
record SubscriberUpkeep(SubscriberContext context, Map<Integer, Feed> feeds, List<Subscriber> configured) {

    private static final Log log = LogFactory.getLog(SubscriberUpkeep.class);

    private static final Duration KEEP_EXPIRED = Duration.ofDays(30);

    void run(List<SubscriptionRow> rows, List<JournalHold> holds) {
        for (JournalHold hold : holds) {
            Feed feed = feeds.get(hold.feedId());
            if (feed != null && hold.name().startsWith(Subscriber.PREFIX)) {
                Optional<SubscriptionRow> holder = rows.stream()
                        .filter(row -> row.feedId() == feed.id() && row.name().equals(hold.name()))
                        .findFirst();
                if (holder.isEmpty() || hold.outdated() || givesUp(holder.get(), hold)) {
                    context.database().write(hold::release);
                    context.heads().changed(feed);
                }
            }
        }
        for (SubscriptionRow row : rows) {
            Feed feed = feeds.get(row.feedId());
            if (feed != null) {
                extendOrForget(feed, row);
            }
        }
    }

    private boolean givesUp(SubscriptionRow row, JournalHold hold) {
        if (row.details() == null && !isConfigured(row)) {
            // During a rolling deploy another instance still has it, and keeps it from expiring.
            boolean dropped = row.expiresAt().isBefore(Instant.now());
            if (dropped) {
                log.warn(row.name() + " is in no instance's settings any more, so its changes are no longer kept");
            }
            return dropped;
        }
        if (hold.backlog() <= context.limits().maxBacklog()) {
            return false;
        }
        log.warn(row.name() + " is " + hold.backlog() + " writes behind, more than sleep.subscriptions.max-backlog."
                + " They are no longer kept, and it needs a resync, which resuming it starts.");
        new FollowerTable(context.database()).setMode(row.name(), Mode.NEEDS_RESYNC);
        return true;
    }

    private void extendOrForget(Feed feed, SubscriptionRow row) {
        Instant now = Instant.now();
        Duration keep = context.limits().keepUnconfigured();
        if (isConfigured(row)) {
            if (row.expiresAt().isBefore(now.plus(keep.dividedBy(2)))) {
                context.feeds().locked(feed, (sql, state) -> {
                    SubscriptionTable.put(
                            sql, new SubscriptionRow(feed.id(), row.name(), row.start(), now.plus(keep), null));
                    return true;
                });
            }
        } else if (row.expiresAt().isBefore(now.minus(KEEP_EXPIRED))) {
            boolean forgotten = context.remove(feed, row.name(), row::equals);
            // The name may have moved to another feed.
            if (forgotten && configured.stream().noneMatch(other -> other.name().equals(row.name()))) {
                context.followers().remove(row.name());
            }
        }
    }

    private boolean isConfigured(SubscriptionRow row) {
        return configured.stream()
                .anyMatch(subscriber -> subscriber.feed().id() == row.feedId()
                        && subscriber.name().equals(row.name()));
    }
}
