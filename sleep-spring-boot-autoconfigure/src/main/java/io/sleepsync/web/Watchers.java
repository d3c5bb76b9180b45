package io.sleepsync.web;

import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedState;
import io.sleepsync.store.Heads;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The clients that wait for changes. All those of a feed share one watch of its head. */
final class Watchers {

    private final Heads heads;
    private final Map<Integer, Group> groups = new HashMap<>();

    Watchers(Heads heads) {
        this.heads = heads;
    }

    /** Signals the exchange whenever the feed's state changes, until it leaves. */
    synchronized Group join(Feed feed, Exchange exchange) {
        Group group = groups.computeIfAbsent(feed.id(), id -> new Group(heads, feed));
        group.members.add(exchange);
        return group;
    }

    synchronized void leave(Feed feed, Exchange exchange) {
        Group group = groups.get(feed.id());
        if (group != null && group.members.remove(exchange) && group.members.isEmpty()) {
            groups.remove(feed.id());
            group.watch.close();
        }
    }

    synchronized int count() {
        return groups.values().stream().mapToInt(group -> group.members.size()).sum();
    }

    /** The waiting clients of one feed. */
    static final class Group {

        private final Set<Exchange> members = ConcurrentHashMap.newKeySet();
        private final Heads.Watch watch;
        private volatile @Nullable FeedState latest;

        private Group(Heads heads, Feed feed) {
            this.watch = heads.watch(feed, state -> {
                latest = state;
                members.forEach(Exchange::signal);
            });
        }

        /** It may be older than a state that the client has from elsewhere. */
        @Nullable
        FeedState latest() {
            return latest;
        }
    }
}
