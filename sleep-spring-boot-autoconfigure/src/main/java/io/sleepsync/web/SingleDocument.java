package io.sleepsync.web;

import io.sleepsync.store.ChangeRow;
import io.sleepsync.wire.JsonBytes;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;

/**
 * A request for one document, which replicators fall back on when {@code _bulk_get} fails.
 *
 * @param openRevs the revisions of {@code open_revs}, none for {@code all}; null without that parameter
 * @param boundary null unless the client reads {@code multipart/mixed}, as CouchDB's replicator alone does
 */
record SingleDocument(
        String id,
        @Nullable String rev,
        @Nullable List<String> openRevs,
        RevisionChoice choice,
        @Nullable String boundary) {

    static SingleDocument parse(HttpServletRequest request, String id, int depth) {
        Parameters given = new Parameters(request);
        boolean all = "all".equalsIgnoreCase(given.text("open_revs"));
        List<String> openRevs = all ? List.of() : given.strings("open_revs");
        String accept = Objects.requireNonNullElse(request.getHeader(HttpHeaders.ACCEPT), "");
        String boundary = openRevs != null && accept.contains("multipart/mixed")
                ? UUID.randomUUID().toString().replace("-", "")
                : null;
        return new SingleDocument(id, given.text("rev"), openRevs, RevisionChoice.parse(given, depth), boundary);
    }

    ReadAnswer.Body body(Documents documents, long epoch) {
        String type = boundary == null ? JsonHttp.JSON : "multipart/mixed; boundary=\"" + boundary + "\"";
        return new ReadAnswer.Whole(HttpServletResponse.SC_OK, type, out -> {
            Optional<ChangeRow> row = documents.findFirst(List.of(id), true).get(0);
            if (openRevs == null) {
                writePlain(out, epoch, row);
            } else {
                writeOpenRevs(out, epoch, row, openRevs);
            }
        });
    }

    private void writePlain(JsonBytes out, long epoch, Optional<ChangeRow> found) {
        ChangeRow row = found.filter(current -> choice.matches(epoch, current, rev))
                .orElseThrow(() -> HttpError.notFound("missing"));
        if (row.deleted() && rev == null) {
            throw HttpError.notFound("deleted");
        }
        choice.write(out, epoch, row).raw("\n");
    }

    private void writeOpenRevs(JsonBytes out, long epoch, Optional<ChangeRow> row, List<String> revs) {
        if (revs.isEmpty() && row.isEmpty()) {
            throw HttpError.notFound("missing");
        }
        List<String> missing = revs.stream()
                .filter(wanted -> row.isEmpty() || !choice.matches(epoch, row.get(), wanted))
                .toList();
        Optional<ChangeRow> found = row.filter(current -> revs.isEmpty() || missing.size() < revs.size());
        if (boundary == null) {
            out.raw("[");
            found.ifPresent(
                    current -> choice.write(out.raw("{\"ok\":"), epoch, current).raw("}"));
            for (int i = 0; i < missing.size(); i++) {
                writeMissing(out.raw(i == 0 && found.isEmpty() ? "" : ","), missing.get(i));
            }
            out.raw("]\n");
        } else {
            String part = "\r\nContent-Type: application/json";
            String next = "\r\n--" + boundary;
            out.raw("--" + boundary);
            found.ifPresent(current ->
                    choice.write(out.raw(part + "\r\n\r\n"), epoch, current).raw(next));
            missing.forEach(wanted -> writeMissing(out.raw(part + "; error=\"true\"\r\n\r\n"), wanted)
                    .raw(next));
            out.raw("--");
        }
    }

    private static JsonBytes writeMissing(JsonBytes out, String rev) {
        return out.raw("{\"missing\":").string(rev).raw("}");
    }
}
