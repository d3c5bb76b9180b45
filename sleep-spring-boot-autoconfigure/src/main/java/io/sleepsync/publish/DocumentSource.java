package io.sleepsync.publish;

import io.sleepsync.store.Feed;
import java.sql.Connection;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where a feed's rows come from. All reading goes through the given connection, whose transaction is the caller's. */
public interface DocumentSource {

    /**
     * What a row looks like now.
     *
     * @param content the document; in a feed of ids, any bytes that change when the row does
     */
    record Document(String partition, byte[] content) {}

    /** Thrown when the rows loaded, but the app's code failed on one of them. */
    final class DocumentException extends RuntimeException {

        private static final long serialVersionUID = 1L;

        public DocumentException(Throwable cause) {
            super(cause);
        }
    }

    Feed feed();

    /** Whether a row can exist and yet be kept from some or all readers, so that its bare id is a secret too. */
    boolean hidesRows();

    /** The one spelling of an id that a trigger may have spelled otherwise; null if the text is no id. */
    @Nullable
    String normalize(String id);

    /** The documents by id. An id has none if its row is gone or is not in the feed. */
    Map<String, Document> load(Connection connection, Collection<String> ids);

    /** The next ids in the table's own order. */
    List<String> idsAfter(Connection connection, @Nullable String id, int limit);

    long countRows(Connection connection);

    /** Those of the ids whose rows exist. */
    Set<String> existing(Connection connection, Collection<String> ids);

    /** The ids of the rows that reach these rows by an association path; null if there are too many, or no such path. */
    @Nullable
    List<String> embedding(Connection connection, String path, Collection<String> ids);
}
