package io.sleepsync.web;

import io.sleepsync.store.ChangeRow;
import io.sleepsync.store.DocumentIndex.Bound;
import io.sleepsync.wire.CouchDocuments;
import io.sleepsync.wire.JsonBytes;
import io.sleepsync.wire.Revisions;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The answer to {@code _all_docs}: a range of the documents that are not deleted, or the rows of given keys. */
final class AllDocs implements ReadAnswer.Body {

    private final Documents documents;
    private final AllDocsQuery query;
    private final long epoch;

    /** Ids still to be written, in CouchDB's form. */
    private List<String> queued;

    private @Nullable Bound passed;
    private boolean rangeLeft;
    private boolean opened;
    private long written;

    AllDocs(Documents documents, AllDocsQuery query, long epoch) {
        this.documents = documents;
        this.query = query;
        this.epoch = epoch;
        this.queued = Objects.requireNonNullElse(query.keys(), List.of());
        this.rangeLeft = query.keys() == null;
    }

    @Override
    public boolean writeNext(JsonBytes out) {
        if (!opened) {
            open(out);
        }
        if (queued.isEmpty() && rangeLeft) {
            queueRange();
        }
        List<Optional<ChangeRow>> rows = documents.findFirst(queued, query.includeDocs());
        for (int i = 0; i < rows.size(); i++) {
            // A row of the range may have been deleted since it was queued.
            if (query.keys() != null
                    || rows.get(i).filter(row -> !row.deleted()).isPresent()) {
                writeRow(out.raw(written++ == 0 ? "\n" : ",\n"), queued.get(i), rows.get(i));
            }
        }
        queued = queued.subList(rows.size(), queued.size());
        if (!queued.isEmpty() || rangeLeft) {
            return true;
        }
        out.raw("\n]}\n");
        return false;
    }

    /** Counting visits every row, so a client that pages or names its keys does not pay for it each time. */
    private void open(JsonBytes out) {
        opened = true;
        out.raw("{");
        if (query.keys() == null && query.low() == null && query.high() == null) {
            out.raw("\"total_rows\":").number(documents.index().count());
            out.raw(",\"offset\":").number(query.skip()).raw(",");
        }
        out.raw("\"rows\":[");
    }

    private void queueRange() {
        int limit = (int) Math.min(Documents.BATCH_IDS, query.limit() - written);
        Bound low = passed == null || query.descending() ? query.low() : passed;
        Bound high = passed != null && query.descending() ? passed : query.high();
        List<String> ids = limit == 0
                ? List.of()
                : documents.index().ids(low, high, query.descending(), passed == null ? query.skip() : 0, limit);
        rangeLeft = limit > 0 && ids.size() == limit;
        if (rangeLeft) {
            passed = new Bound(ids.get(limit - 1), false);
        }
        queued = ids.stream().map(CouchDocuments::escape).toList();
    }

    private void writeRow(JsonBytes out, String key, Optional<ChangeRow> found) {
        if (found.isEmpty()) {
            out.raw("{\"key\":").string(key).raw(",\"error\":\"not_found\"}");
            return;
        }
        ChangeRow row = found.get();
        out.raw("{\"id\":").string(key).raw(",\"key\":").string(key);
        out.raw(",\"value\":{\"rev\":").string(Revisions.rev(epoch, row.id(), row.generation()));
        out.raw(row.deleted() ? ",\"deleted\":true}" : "}");
        if (query.includeDocs() && row.deleted()) {
            out.raw(",\"doc\":null");
        } else if (query.includeDocs()) {
            CouchDocuments.write(
                    out.raw(",\"doc\":"),
                    epoch,
                    row.id(),
                    row.generation(),
                    false,
                    row.body(),
                    CouchDocuments.NO_ANCESTRY);
        }
        out.raw("}");
    }
}
