package io.sleepsync.web;

import io.sleepsync.store.ChangeRow;
import io.sleepsync.wire.CouchDocuments;
import io.sleepsync.wire.JsonBytes;
import io.sleepsync.wire.Revisions;
import org.jspecify.annotations.Nullable;

/**
 * How a client wants documents fetched. Only the current revision is stored.
 *
 * @param latest whether a superseded revision stands for the current one
 * @param depth how much ancestry to list, or {@link CouchDocuments#NO_ANCESTRY}
 */
record RevisionChoice(boolean latest, int depth) {

    static RevisionChoice parse(Parameters given, int depth) {
        return new RevisionChoice(given.flag("latest"), given.flag("revs") ? depth : CouchDocuments.NO_ANCESTRY);
    }

    /** Whether the row answers a request for this revision; null asks for the current one. */
    boolean matches(long epoch, ChangeRow row, @Nullable String rev) {
        long wanted = rev == null ? row.generation() : Revisions.generationOf(epoch, row.id(), rev);
        return wanted == row.generation() || (latest && wanted > 0 && wanted < row.generation());
    }

    JsonBytes write(JsonBytes out, long epoch, ChangeRow row) {
        CouchDocuments.write(out, epoch, row.id(), row.generation(), row.deleted(), row.body(), depth);
        return out;
    }
}
