package io.sleepsync.store;

/**
 * A feed as this instance knows it.
 *
 * @param id its key in our tables
 * @param name what identifies it across restarts: the entity name
 * @param path where it is served, with its path variables in braces
 * @param type the entity class, or {@code void.class} for a feed that has none
 * @param access the Spring Security expression; empty if none was given
 * @param routed whether the starter serves its routes
 */
public record Feed(
        int id,
        String name,
        String path,
        Class<?> type,
        Content content,
        boolean history,
        String access,
        boolean routed,
        Partitioning partitioning) {

    /** What a feed's rows carry. */
    public enum Content {
        /** Ids and tombstones; no document is stored. */
        IDS,
        /** JSON objects. */
        DOCUMENTS,
        /** Journal entries alone, whose {@code after} holds ready differences of triples. */
        TRIPLES
    }
}
