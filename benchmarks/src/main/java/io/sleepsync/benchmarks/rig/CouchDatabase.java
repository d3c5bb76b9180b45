package io.sleepsync.benchmarks.rig;

import io.sleepsync.benchmarks.model.Dog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** One database of CouchDB, open to all, as our feeds are here. */
public final class CouchDatabase {

    private static final int BULK = 2000;

    private final String server;
    private final String url;

    CouchDatabase(int port, String name) {
        server = "http://127.0.0.1:" + port;
        url = server + "/" + name;
        try {
            Http.send("PUT", url, "", "Authorization", CouchServer.ADMIN);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String url(String path) {
        return url + path;
    }

    /** Stores the dogs 1 to {@code count}. */
    public CouchDatabase load(int count) throws IOException {
        for (int first = 1; first <= count; first += BULK) {
            String documents = IntStream.range(first, Math.min(first + BULK, count + 1))
                    .mapToObj(CouchDatabase::document)
                    .collect(Collectors.joining(",", "{\"docs\":[", "]}"));
            Http.send("POST", url("/_bulk_docs"), documents);
        }
        return this;
    }

    /** A dog as JSON, with CouchDB's id. */
    public static String document(long id) {
        ObjectNode document = JsonMapper.shared().valueToTree(Dog.of(id));
        return document.put("_id", String.valueOf(id)).toString();
    }

    /** Has CouchDB's replicator copy this database, and returns how many documents it wrote. */
    public long replicateTo(CouchDatabase target) throws IOException {
        String job = JsonMapper.shared().writeValueAsString(Map.of("source", url, "target", target.url));
        byte[] answer = Http.send("POST", server + "/_replicate", job, "Authorization", CouchServer.ADMIN);
        return JsonMapper.shared()
                .readTree(answer)
                .at("/history/0/docs_written")
                .asLong();
    }
}
