package io.sleepsync.store;

import org.jspecify.annotations.Nullable;

/**
 * The part {@code after < seq <= through} of a log. Fix {@code through} at a head before reading, so that a row which
 * moves to a later number meanwhile is left to the next read and not skipped.
 *
 * @param partition a partition's key; null for all of them
 */
public record Span(Feed feed, @Nullable String partition, long after, long through) {

    public Span after(long seq) {
        return new Span(feed, partition, seq, through);
    }

    public Span through(long seq) {
        return new Span(feed, partition, after, seq);
    }

    /** The condition for {@link #parameters}. */
    String condition() {
        String range = "feed_id = ? and seq > ? and seq <= ?";
        if (narrowed()) {
            // Repeats the predicate of the partial index, so that cached plans can use it.
            return range + " and part = ? and part <> ''";
        }
        // A feed that was once split keeps tombstones in its old partitions. As an expression, the test cannot
        // talk the planner into another index.
        return feed.partitioning().isSplit() ? range : range + " and (part <> '') is not true";
    }

    /** The order of the index that serves this span; H2 sorts unless it is spelled out in full. */
    String order(boolean descending) {
        String direction = descending ? " desc" : "";
        return " order by feed_id" + direction + (narrowed() ? ", part" + direction : "") + ", seq" + direction;
    }

    @Nullable
    Object[] parameters(int limit) {
        return narrowed()
                ? new Object[] {feed.id(), after, through, partition, limit}
                : new Object[] {feed.id(), after, through, limit};
    }

    private boolean narrowed() {
        return partition != null && feed.partitioning().isSplit();
    }
}
