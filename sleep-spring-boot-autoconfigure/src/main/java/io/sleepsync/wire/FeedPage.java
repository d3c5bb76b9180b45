package io.sleepsync.wire;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.json.JsonMapper;

/**
 * One answer of a {@code _changes} route, ours or CouchDB's. Documents are cut out of it, not bound.
 *
 * @param logId the identity of the log; empty for CouchDB
 */
public record FeedPage(List<RemoteRow> rows, String lastSeq, long pending, boolean behind, String logId) {

    static FeedPage of(Remote remote, Reply reply) {
        try (JsonParser json = JsonMapper.shared().createParser(reply.body())) {
            List<RemoteRow> rows = null;
            String lastSeq = null;
            long pending = -1;
            json.nextToken();
            for (String name = json.nextName(); name != null; name = json.nextName()) {
                json.nextToken();
                switch (name) {
                    case "results" -> rows = rows(json, reply.body());
                    case "last_seq" -> lastSeq = json.getValueAsString();
                    case "pending" -> pending = json.getValueAsLong(-1);
                    default -> {}
                }
                json.skipChildren();
            }
            if (rows == null || lastSeq == null) {
                throw new IllegalArgumentException("results or last_seq is missing");
            }
            return new FeedPage(
                    rows,
                    lastSeq,
                    // Without a count, only an empty answer shows the end.
                    pending < 0 ? rows.size() : pending,
                    reply.headers().firstValue("Sleep-Behind").orElse("").equalsIgnoreCase("true"),
                    reply.headers().firstValue("Sleep-Log-Id").orElse(""));
        } catch (JacksonException | IllegalArgumentException e) {
            throw new RemoteFailure(remote + "/_changes did not answer with a changes feed: " + reply.quote());
        }
    }

    private static List<RemoteRow> rows(JsonParser json, byte[] bytes) {
        List<RemoteRow> rows = new ArrayList<>();
        while (json.nextToken() == JsonToken.START_OBJECT) {
            String seq = null;
            String id = null;
            boolean deleted = false;
            byte[] body = null;
            String origin = null;
            for (String name = json.nextName(); name != null; name = json.nextName()) {
                json.nextToken();
                switch (name) {
                    case "seq" -> seq = json.getValueAsString();
                    case "id" -> id = json.getValueAsString();
                    case "deleted" -> deleted = json.getValueAsBoolean();
                    case "origin" -> origin = json.getValueAsString();
                    case "doc" -> body = cutObject(json, bytes);
                    default -> {}
                }
                json.skipChildren();
            }
            if (seq == null || id == null) {
                throw new IllegalArgumentException("seq or id is missing");
            }
            if (!id.startsWith("_design/")) {
                rows.add(new RemoteRow(seq, CouchDocuments.unescape(id), deleted, deleted ? null : body, origin));
            }
        }
        if (json.currentToken() != JsonToken.END_ARRAY) {
            throw new IllegalArgumentException("results is not an array of objects");
        }
        return rows;
    }

    /** The bytes of the object at the parser; null if something else is there. */
    static byte @Nullable [] cutObject(JsonParser json, byte[] bytes) {
        if (json.currentToken() != JsonToken.START_OBJECT) {
            return null;
        }
        int start = (int) json.currentTokenLocation().getByteOffset();
        json.skipChildren();
        return Arrays.copyOfRange(bytes, start, (int) json.currentLocation().getByteOffset());
    }
}
