package io.sleepsync;

import org.jspecify.annotations.Nullable;

/**
 * A bean that builds the documents of one {@link Syncable} entity. It runs after commit, in a read-only transaction,
 * with no request or user, and must give the same result for the same data.
 *
 * @param <T> the entity
 */
@FunctionalInterface
public interface DocumentMapper<T> {

    /** Returns what Jackson should write as a JSON object for this row, or null to keep the row out of the feed. */
    @Nullable
    Object map(T entity);
}
