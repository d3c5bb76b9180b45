package io.sleepsync.follow;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sleepsync.store.Database;
import io.sleepsync.store.Sql;
import io.sleepsync.wire.CouchDocuments;
import io.sleepsync.wire.JsonBytes;
import io.sleepsync.wire.Remote;
import io.sleepsync.wire.Reply;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A CouchDB database that is given the source's own revisions, as CouchDB's replicator would give them. */
public final class CouchCopy implements Copy {

    private static final int MAX_ANSWER = 16 << 20;

    private final Remote couch;
    private final Duration timeout;
    private final Database database;

    public CouchCopy(Remote couch, Duration timeout, Database database) {
        this.couch = couch;
        this.timeout = timeout;
        this.database = database;
    }

    /** Documents come in CouchDB's form. One without a body is being pruned, and the source has no revision of it. */
    @Override
    public void write(List<Document> documents, Consumer<Sql> alongside, Halt halt) throws InterruptedException {
        JsonBytes revisions = new JsonBytes().raw("{\"new_edits\":false,\"docs\":[");
        List<String> pruned = new ArrayList<>();
        String separator = "";
        for (Document document : documents) {
            if (document.body() == null) {
                pruned.add(CouchDocuments.escape(document.id()));
            } else {
                revisions.raw(separator).raw(document.body());
                separator = ",";
            }
        }
        if (pruned.size() < documents.size()) {
            bulkDocs(revisions.raw("]}").toByteArray(), halt);
        }
        if (!pruned.isEmpty()) {
            delete(pruned, halt);
        }
        database.write(alongside);
    }

    @Override
    public List<String> ids(@Nullable String after, int limit, Halt halt) throws InterruptedException {
        String last = after == null ? "" : CouchDocuments.escape(after);
        while (true) {
            // Not "skip=1": the last id may have been pruned since.
            String start = URLEncoder.encode(JsonMapper.shared().writeValueAsString(last + "\0"), UTF_8);
            JsonNode rows = send("GET", "/_all_docs?limit=" + limit + "&start_key=" + start, null, halt)
                    .orFail()
                    .json()
                    .path("rows");
            List<String> ids = new ArrayList<>();
            for (JsonNode row : rows) {
                last = row.path("id").asString();
                String id = CouchDocuments.unescape(last);
                // Leaves out design documents, and all else that no feed can have written.
                if (CouchDocuments.escape(id).equals(last)) {
                    ids.add(id);
                }
            }
            if (!ids.isEmpty() || rows.isEmpty()) {
                return ids;
            }
        }
    }

    private void delete(List<String> couchIds, Halt halt) throws InterruptedException {
        byte[] keys = JsonMapper.shared().writeValueAsBytes(Map.of("keys", couchIds));
        List<Map<String, Object>> tombstones = new ArrayList<>();
        for (JsonNode row :
                send("POST", "/_all_docs", keys, halt).orFail().json().path("rows")) {
            JsonNode current = row.path("value");
            if (current.has("rev") && !current.has("deleted")) {
                tombstones.add(Map.of("_id", row.path("id"), "_rev", current.path("rev"), "_deleted", true));
            }
        }
        bulkDocs(JsonMapper.shared().writeValueAsBytes(Map.of("docs", tombstones)), halt);
    }

    private void bulkDocs(byte[] request, Halt halt) throws InterruptedException {
        Reply reply = send("POST", "/_bulk_docs", request, halt);
        if (reply.status() == 400 || reply.status() == 413) {
            throw new Refused(Reasons.describe(reply.failure()));
        }
        JsonNode results = reply.orFail().json();
        if (!results.isArray()) {
            throw reply.failure();
        }
        for (JsonNode result : results) {
            if (result.has("error")) {
                throw new Refused(couch.redact(result.path("error").asString("") + ": "
                        + result.path("reason").asString("")));
            }
        }
    }

    private Reply send(String method, String below, byte @Nullable [] body, Halt halt) throws InterruptedException {
        return halt.interruptibly(() -> couch.send(method, below, Map.of(), body, timeout, MAX_ANSWER));
    }
}
