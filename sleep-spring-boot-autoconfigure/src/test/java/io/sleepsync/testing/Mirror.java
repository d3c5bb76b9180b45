package io.sleepsync.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A client that keeps a copy of a table from its feed alone, and checks that the numbers only rise. */
public final class Mirror {

    private final String path;
    private final Map<String, JsonNode> documents = new TreeMap<>();
    private long since;
    private long pending;

    public Mirror(String path) {
        this.path = path;
    }

    /** Reads to the end, and returns the ids that were listed, a tombstone's with a minus before it. */
    public List<String> sync(TestApp app) {
        return read(app, "");
    }

    public List<String> page(TestApp app, int limit) {
        return read(app, "&limit=" + limit);
    }

    public Map<String, JsonNode> documents() {
        return documents;
    }

    public long since() {
        return since;
    }

    public long pending() {
        return pending;
    }

    private List<String> read(TestApp app, String parameters) {
        JsonNode answer = app.json(path + "/_changes?include_docs=true&since=" + since + parameters);
        List<String> listed = new ArrayList<>();
        for (JsonNode row : answer.get("results")) {
            assertThat(row.get("seq").asLong()).isGreaterThan(since);
            since = row.get("seq").asLong();
            String id = row.get("id").asString();
            if (row.has("deleted")) {
                documents.remove(id);
                listed.add("-" + id);
            } else {
                documents.put(id, ((ObjectNode) row.get("doc")).remove(List.of("_id", "_rev")));
                listed.add(id);
            }
        }
        assertThat(answer.get("last_seq").asLong()).isGreaterThanOrEqualTo(since);
        since = answer.get("last_seq").asLong();
        pending = answer.get("pending").asLong();
        return listed;
    }
}
