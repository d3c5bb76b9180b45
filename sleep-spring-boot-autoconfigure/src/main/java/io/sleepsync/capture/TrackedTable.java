package io.sleepsync.capture;

import io.sleepsync.store.Feed;
import java.util.List;

/**
 * A table that a feed's documents are built from, and how a written row of it leads to them.
 *
 * @param name as written in SQL, perhaps with its schema
 * @param keyColumns as written in SQL, in the order of the id's text; empty if the rows cannot be traced
 * @param path the association path to the entity whose id the key columns hold; empty for the feed's own entity
 */
public record TrackedTable(Feed feed, String name, List<String> keyColumns, String path, Role role) {

    /** What a row of the table is to the entity that its key columns name. */
    public enum Role {
        /** The entity exists exactly as long as the row does. */
        ENTITY,
        /** A part of it, such as a row of a secondary or collection table. */
        PART,
        /** Another entity that points to it. */
        REFERRER
    }

    /** The name by which statements are matched. Tables that share it across schemas only cause spare scans. */
    public String plainName() {
        return plain(name);
    }

    public static String plain(String written) {
        List<String> words = SqlWords.of(written);
        return SqlWords.unquoted(words.get(words.size() - 1));
    }
}
