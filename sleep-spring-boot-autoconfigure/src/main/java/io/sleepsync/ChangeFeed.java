package io.sleepsync;

/**
 * The feed of one {@link Syncable} entity, as a bean. Calls are trusted: the feed's {@code access} rule does not apply
 * to them. The feed of an entity with a {@code @TenantId} always shows the current tenant alone.
 *
 * @param <T> the entity
 */
public interface ChangeFeed<T> {

    /**
     * Reads changes, including every commit that returned before this call. Documents are bound to detached entities,
     * whose associations hold only an id.
     *
     * @param since {@code "0"}, or a cursor from an earlier read
     * @param limit the most changes to return
     * @throws CursorGoneException if the cursor is ahead of the log, or from before a reset
     */
    ChangePage<T> read(String since, int limit);

    /** As {@link #read(String, int)}, with documents bound to the given type, such as the feed's record or DTO. */
    <D> ChangePage<D> read(String since, int limit, Class<D> documentType);

    /**
     * Narrows {@code read} and {@code serve} to one partition. A feed with path variables needs this before either.
     *
     * @param values one for each path variable, in the order of the path
     */
    ChangeFeed<T> partition(Object... values);

    /**
     * Answers the current Spring MVC request from this feed, with every parameter and mode of {@code _changes}. Return
     * the result from a controller method, whose own path, interceptors and annotations then guard the feed.
     */
    FeedResponse serve();

    /**
     * Has the document of this row built again, for when it depends on something that we cannot see. In a transaction,
     * it takes effect on commit.
     */
    void touch(Object id);

    /**
     * Has the whole table compared with the feed, in the background and at full speed. In a transaction, it takes
     * effect on commit.
     */
    void scan();

    /**
     * Makes the feed safe to serve after the database was restored from a backup. Earlier cursors get 410, and every
     * document is listed again under a later revision.
     */
    void reset();
}
