package io.sleepsync.wire;

import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Ids and documents in CouchDB's form, where a leading underscore is reserved and stops a whole replication. */
public final class CouchDocuments {

    /** As a depth: leaves {@code _revisions} out. */
    public static final int NO_ANCESTRY = -1;

    /** The revision of every checkpoint. */
    public static final String LOCAL_REV = "0-1";

    private CouchDocuments() {}

    /** A feed's id as CouchDB's clients see it. */
    public static String escape(String id) {
        return id.isEmpty() || id.startsWith("_") || id.startsWith("~") ? "~" + id : id;
    }

    /** Undoes {@link #escape}. An id that it cannot have given stays as it is. */
    public static String unescape(String couchId) {
        return couchId.startsWith("~") && escape(couchId.substring(1)).equals(couchId) ? couchId.substring(1) : couchId;
    }

    /**
     * Writes a document with {@code _id} and {@code _rev}.
     *
     * @param id the feed's id, not escaped
     * @param body a JSON object in UTF-8; null for a tombstone, or for no fields
     * @param depth how many earlier revisions {@code _revisions} lists, or {@link #NO_ANCESTRY}
     */
    public static void write(
            JsonBytes out, long epoch, String id, long generation, boolean deleted, byte @Nullable [] body, int depth) {
        open(out, escape(id), Revisions.rev(epoch, id, generation));
        if (depth != NO_ANCESTRY) {
            Revisions.writeAncestry(out.raw(",\"_revisions\":"), epoch, id, generation, depth);
        }
        close(out, deleted, body);
    }

    /** Writes a checkpoint. The last write wins, so its revision never changes. */
    public static void writeLocal(JsonBytes out, String id, byte[] body) {
        open(out, "_local/" + id, LOCAL_REV);
        close(out, false, body);
    }

    static void open(JsonBytes out, String couchId, String rev) {
        out.raw("{\"_id\":").string(couchId).raw(",\"_rev\":\"").raw(rev).raw("\"");
    }

    static void close(JsonBytes out, boolean deleted, byte @Nullable [] body) {
        if (deleted) {
            out.raw(",\"_deleted\":true");
        } else if (body != null) {
            copyFields(out, body);
        }
        out.raw("}");
    }

    /** Copies each top-level field whose name does not start with an underscore, with a comma before it. */
    private static void copyFields(JsonBytes out, byte[] object) {
        // Nearly every document can be copied whole. A search in Latin-1 text compares many bytes at a time.
        if (object[1] == '"' && !new String(object, StandardCharsets.ISO_8859_1).contains("\"_")) {
            out.raw(',').raw(object, 1, object.length - 1);
            return;
        }
        int depth = 0;
        int fieldStart = -1;
        for (int i = 0; i < object.length; i++) {
            byte next = object[i];
            if (next == '"') {
                fieldStart = fieldStart < 0 ? i : fieldStart;
                i = endOfString(object, i);
            } else if (next == '{' || next == '[') {
                depth++;
            } else if (next == '}' || next == ']') {
                depth--;
            }
            if (fieldStart >= 0 && (depth == 0 || (depth == 1 && next == ','))) {
                if (object[fieldStart + 1] != '_') {
                    out.raw(',').raw(object, fieldStart, i);
                }
                fieldStart = -1;
            }
        }
    }

    private static int endOfString(byte[] json, int openingQuote) {
        int i = openingQuote + 1;
        while (json[i] != '"') {
            i += json[i] == '\\' ? 2 : 1;
        }
        return i;
    }
}
