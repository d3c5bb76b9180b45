package io.sleepsync.follow;

import io.sleepsync.store.Sql;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where a replication keeps its documents. Writing a document again changes nothing. */
public interface Copy {

    /**
     * Writes documents, no two of the same id.
     *
     * @param alongside must commit with them if that is possible, and otherwise after them
     * @throws Refused if the fault lies with one or more of the documents; any other exception is an outage
     */
    void write(List<Document> documents, Consumer<Sql> alongside, Halt halt) throws InterruptedException;

    /** The documents that refer to something that the copy lacks, with reasons, grouped by how they refer to it. */
    default Collection<Map<Document, String>> orphans(List<Document> documents) {
        return List.of();
    }

    /** These were refused more than once. If they can be waiting for each other, does enough to break the cycle. */
    default void loosen(List<Document> documents, Consumer<Sql> alongside) {}

    /** The next ids that the copy holds, in an order of its own; none at the end. */
    List<String> ids(@Nullable String after, int limit, Halt halt) throws InterruptedException;

    /** The copy will not take a document. */
    final class Refused extends RuntimeException {

        private static final long serialVersionUID = 1L;

        private final boolean brokenReference;

        public Refused(String reason) {
            this(reason, false);
        }

        public Refused(String reason, boolean brokenReference) {
            super(reason, null, false, false);
            this.brokenReference = brokenReference;
        }

        /** Whether a foreign key was violated. */
        boolean brokenReference() {
            return brokenReference;
        }
    }
}
