package io.sleepsync.capture;

import io.sleepsync.store.Feed;
import io.sleepsync.store.Publisher;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * Keeps a journal's versions apart. The publisher reads rows after commit, so a second commit of a row would hide the
 * first; the second therefore waits, briefly, until the first is published.
 */
final class VersionGuard {

    /**
     * A transaction's rows in one feed.
     *
     * @param earlier the unpublished commits of any of these rows
     */
    record Claim(
            Feed feed,
            Collection<String> ids,
            CompletableFuture<Boolean> published,
            Set<CompletableFuture<?>> earlier) {}

    private static final long LONGEST_WAIT_MILLIS = 200;

    /** Bounds the memory while the publisher is stalled. */
    private static final long LONGEST_CLAIM_SECONDS = 5;

    private final Publisher publisher;
    private final Map<Integer, Map<String, CompletableFuture<Boolean>>> unpublished = new ConcurrentHashMap<>();

    VersionGuard(Publisher publisher) {
        this.publisher = publisher;
    }

    /** Comes before the commit, which frees the rows for the next writer. */
    Claim claim(Feed feed, Collection<String> ids) {
        Claim claim = new Claim(feed, ids, new CompletableFuture<>(), new HashSet<>());
        Map<String, CompletableFuture<Boolean>> rows = rowsOf(feed);
        for (String id : ids) {
            CompletableFuture<Boolean> earlier = rows.put(id, claim.published());
            if (earlier != null) {
                claim.earlier().add(earlier);
            }
        }
        return claim;
    }

    void awaitEarlier(List<Claim> claims) {
        CompletableFuture<?>[] earlier =
                claims.stream().flatMap(claim -> claim.earlier().stream()).toArray(CompletableFuture<?>[]::new);
        if (earlier.length > 0) {
            claims.forEach(claim -> publisher.hurry(claim.feed()));
            CompletableFuture.allOf(earlier)
                    .completeOnTimeout(null, LONGEST_WAIT_MILLIS, TimeUnit.MILLISECONDS)
                    .join();
        }
    }

    void releaseOncePublished(Claim claim) {
        publisher
                .publish(claim.feed())
                .orTimeout(LONGEST_CLAIM_SECONDS, TimeUnit.SECONDS)
                .whenComplete((done, failure) -> {
                    Map<String, CompletableFuture<Boolean>> rows = rowsOf(claim.feed());
                    claim.ids().forEach(id -> rows.remove(id, claim.published()));
                    claim.published().complete(true);
                });
        if (claim.published().getNumberOfDependents() > 0) {
            publisher.hurry(claim.feed());
        }
    }

    private Map<String, CompletableFuture<Boolean>> rowsOf(Feed feed) {
        return unpublished.computeIfAbsent(feed.id(), id -> new ConcurrentHashMap<>());
    }
}
