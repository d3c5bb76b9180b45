package io.sleepsync.web;

import io.sleepsync.store.ChangeRow;
import io.sleepsync.wire.JsonBytes;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The answer to {@code _bulk_get}. CouchDB's replicator needs one result per entry, in order, and no other key. */
final class BulkGet implements ReadAnswer.Body {

    /** One entry of the request; without a revision it asks for the current one. */
    record Wanted(String id, @Nullable String rev) {}

    private final Documents documents;
    private final List<Wanted> wanted;
    private final List<String> ids;
    private final RevisionChoice choice;
    private final long epoch;
    private int done;

    BulkGet(Documents documents, List<Wanted> wanted, RevisionChoice choice, long epoch) {
        this.documents = documents;
        this.wanted = wanted;
        this.ids = wanted.stream().map(Wanted::id).toList();
        this.choice = choice;
        this.epoch = epoch;
    }

    static List<Wanted> parse(JsonNode body) {
        JsonNode docs = body.path("docs");
        if (!docs.isArray()
                || docs.size() > Parameters.MAX_IDS
                || !docs.valueStream().allMatch(BulkGet::isWellFormed)) {
            throw HttpError.badRequest("docs must be an array of at most " + Parameters.MAX_IDS
                    + " objects, each with a string id and perhaps a string rev.");
        }
        return docs.valueStream()
                .map(doc -> new Wanted(
                        doc.get("id").asString(),
                        doc.hasNonNull("rev") ? doc.get("rev").asString() : null))
                .toList();
    }

    @Override
    public boolean writeNext(JsonBytes out) {
        if (done == 0) {
            out.raw("{\"results\":[");
        }
        for (Optional<ChangeRow> row : documents.findFirst(ids.subList(done, ids.size()), true)) {
            writeResult(out.raw(done == 0 ? "\n" : ",\n"), wanted.get(done), row);
            done++;
            // A long ancestry can far outweigh the document.
            if (out.size() > 2 * Documents.BATCH_BYTES) {
                break;
            }
        }
        if (done < ids.size()) {
            return true;
        }
        out.raw("]}\n");
        return false;
    }

    private void writeResult(JsonBytes out, Wanted entry, Optional<ChangeRow> row) {
        out.raw("{\"id\":").string(entry.id()).raw(",\"docs\":[{");
        if (row.isPresent() && choice.matches(epoch, row.get(), entry.rev())) {
            choice.write(out.raw("\"ok\":"), epoch, row.get());
        } else {
            out.raw("\"error\":{\"id\":").string(entry.id());
            out.raw(",\"rev\":").string(Objects.requireNonNullElse(entry.rev(), "undefined"));
            out.raw(",\"error\":\"not_found\",\"reason\":\"missing\"}");
        }
        out.raw("}]}");
    }

    private static boolean isWellFormed(JsonNode doc) {
        return doc.path("id").isString()
                && (!doc.hasNonNull("rev") || doc.get("rev").isString());
    }
}
