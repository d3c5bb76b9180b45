package io.sleepsync.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sleepsync.testing.CouchDb;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** A copy that a real replicator keeps of one source. Credentials go in the source's URL. */
interface Replica extends AutoCloseable {

    enum Kind {
        POUCHDB,
        COUCHDB;

        Replica of(String source) throws IOException {
            return this == POUCHDB ? new InPouchDb(source, new Node("pouchdb.js")) : new InCouchDb(source);
        }
    }

    /** Replicates once. */
    void pull();

    /** Replicates from now on. */
    void follow();

    /** The copy's {@code _all_docs}, with documents and conflicts. */
    JsonNode allDocs();

    @Override
    void close();

    /** The copy, as names by id. Fails if a document has a conflict. */
    default Map<String, String> names() {
        JsonNode all = allDocs();
        assertThat(all.findValues("_conflicts")).as("conflicts").isEmpty();
        return all.get("rows")
                .valueStream()
                .collect(Collectors.toMap(
                        row -> row.get("id").asString(),
                        row -> row.at("/doc/name").asString()));
    }

    default void awaitNames(Map<String, String> expected) {
        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(names()).isEqualTo(expected));
    }

    record InPouchDb(String source, Node node) implements Replica {

        @Override
        public void pull() {
            node.call("pull", source);
        }

        @Override
        public void follow() {
            node.call("follow", source);
        }

        @Override
        public JsonNode allDocs() {
            return node.call("allDocs");
        }

        @Override
        public void close() {
            node.close();
        }
    }

    final class InCouchDb implements Replica {

        private final CouchDb couch = CouchDb.shared();
        private final String database = couch.createDatabase();
        private final ObjectNode job = JsonMapper.shared().createObjectNode();

        InCouchDb(String source) {
            job.put("source", source).put("target", url());
        }

        String url() {
            return couch.urlWithCredentials(database);
        }

        @Override
        public void pull() {
            JsonNode outcome = replicate();
            assertThat(outcome.at("/history/0/doc_write_failures").asInt(0)).isZero();
        }

        @Override
        public void follow() {
            job.put("continuous", true);
            replicate();
        }

        @Override
        public JsonNode allDocs() {
            return couch.json("GET", database + "/_all_docs?include_docs=true&conflicts=true", null);
        }

        @Override
        public void close() {
            if (job.has("continuous")) {
                job.put("cancel", true);
                replicate();
            }
        }

        private JsonNode replicate() {
            return couch.json("POST", "/_replicate", job.toString());
        }
    }
}
