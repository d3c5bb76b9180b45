package io.sleepsync.web;

import static io.sleepsync.web.Kennel.add;
import static io.sleepsync.web.Kennel.assertRefused;
import static io.sleepsync.web.Kennel.encode;
import static io.sleepsync.web.Kennel.head;
import static io.sleepsync.web.Kennel.ids;
import static io.sleepsync.web.Kennel.parse;
import static io.sleepsync.web.Kennel.remove;
import static io.sleepsync.web.Kennel.rename;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sleepsync.testing.Db;
import io.sleepsync.testing.OnBothDatabases;
import io.sleepsync.testing.TestApp;
import io.sleepsync.web.Kennel.Note;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.mock.web.MockHttpServletResponse;
import org.springframework.test.web.servlet.request.MockMvcRequestBuilders;
import org.springframework.test.web.servlet.setup.MockMvcBuilders;
import org.springframework.web.context.WebApplicationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ReplicationSourceTest {

    private static final String DB = "/dogs/_sync/db";

    @RegisterExtension
    static final Kennel KENNEL = new Kennel();

    /** Under MockMvc, since a real container would hide the rows that were read in vain. */
    @Test
    void headListsNoDocuments() throws Exception {
        TestApp app = KENNEL.on(Db.H2);
        add(app, "head");

        MockHttpServletResponse response = MockMvcBuilders.webAppContextSetup((WebApplicationContext) app.context())
                .build()
                .perform(MockMvcRequestBuilders.head(DB + "/_all_docs?include_docs=true"))
                .andReturn()
                .getResponse();

        assertThat(response.getStatus()).isEqualTo(200);
        assertThat(response.getContentType()).startsWith("application/json");
        assertThat(response.getContentAsString()).isEmpty();
        assertThat(app.send("HEAD", DB + "/_all_docs?limit=x", null).statusCode())
                .isEqualTo(400);
    }

    @OnBothDatabases
    void looksLikeAReadOnlyDatabase(Db db) {
        TestApp app = KENNEL.on(db);
        long head = add(app, "info") + 1;

        assertThat(app.json(DB + "/"))
                .isEqualTo(parse("{\"db_name\":\"dogs\",\"update_seq\":" + head + ",\"instance_start_time\":\"0\"}"));
        assertThat(app.send("HEAD", DB, null).statusCode()).isEqualTo(200);
        assertThat(app.send("POST", DB + "/_ensure_full_commit", null).statusCode())
                .isEqualTo(201);
        assertThat(Stream.of("/dogs", "/users/a/notes", "/users/b/notes", "/dogs")
                        .map(feed -> app.json(feed + "/_sync/").get("uuid"))
                        .distinct())
                .hasSize(3);
        for (String write : List.of("PUT /", "DELETE ", "PUT /info", "POST /_bulk_docs", "PUT /_design/x")) {
            String[] parts = write.split(" ", -1);
            assertRefused(app.send(parts[0], DB + parts[1], "{}"), 403, "read-only");
        }
    }

    @OnBothDatabases
    void bulkGetAnswersEachEntryInOrder(Db db) {
        TestApp app = KENNEL.on(db);
        add(app, "a/b %", "_b");
        JsonNode old = bulkGet(app, "", List.of(Map.of("id", "a/b %"))).at("/0/docs/0/ok/_rev");
        rename(app, "a/b %", "Max");
        remove(app, "_b");
        List<Map<String, ?>> wanted = List.of(
                Map.of("id", "~_b"),
                Map.of("id", "a/b %", "rev", old),
                Map.of("id", "_b"),
                Map.of("id", "a/b %", "rev", "1-ab"));

        JsonNode results = bulkGet(app, "?revs=true&latest=true", wanted);

        assertThat(ids(results)).containsExactly("~_b", "a/b %", "_b", "a/b %");
        assertThat(results.at("/0/docs/0/ok/_deleted").asBoolean()).isTrue();
        assertThat(results.at("/1/docs/0/ok/name").asString()).isEqualTo("Max");
        assertThat("1-" + results.at("/1/docs/0/ok/_revisions/ids/1").asString())
                .isEqualTo(old.asString());
        assertThat(results.at("/2/docs/0/error/rev").asString()).isEqualTo("undefined");
        assertThat(results.at("/3/docs/0/error/error").asString()).isEqualTo("not_found");
        assertThat(bulkGet(app, "", wanted).at("/1/docs/0").has("error"))
                .as("without latest")
                .isTrue();
        assertThat(bulkGet(app, "", List.of())).isEmpty();
        assertRefused(app.send("POST", DB + "/_bulk_get", "{}"), 400, "docs");
    }

    @OnBothDatabases
    void servesSingleDocumentsAlsoAsMultipart(Db db) {
        TestApp app = KENNEL.on(db);
        add(app, "one ü");
        String path = DB + "/" + encode("one ü");
        JsonNode document = app.json(path);
        String open = path + "?open_revs=" + encode("[" + document.get("_rev") + ",\"9-a\"]");

        assertThat(app.json(open, "Accept", "application/json"))
                .isEqualTo(parse("[{\"ok\":" + document + "},{\"missing\":\"9-a\"}]"));
        HttpResponse<String> multipart = app.get(open, "Accept", "multipart/mixed");
        String boundary =
                multipart.headers().firstValue("Content-Type").orElseThrow().replaceAll(".*boundary=\"(.*)\".*", "$1");
        assertThat(multipart.body().replace(boundary, "B"))
                .isEqualTo(
                        "--B\r\nContent-Type: application/json\r\n\r\n" + document
                                + "\r\n--B\r\nContent-Type: application/json; error=\"true\"\r\n\r\n{\"missing\":\"9-a\"}\r\n--B--");
        remove(app, "one ü");
        assertRefused(app.get(path), 404, "deleted");
        assertRefused(app.get(DB + "/never"), 404, "missing");
        assertThat(app.json(path + "?open_revs=all").at("/0/ok/_deleted").asBoolean())
                .isTrue();
    }

    @OnBothDatabases
    void listsAndFetchesOnePartitionInSeveralBatches(Db db) {
        TestApp app = KENNEL.on(db);
        List<String> own = IntStream.range(1000, 1600).mapToObj(i -> "n" + i).toList();
        app.tx(entities -> own.forEach(id -> entities.persist(new Note(id, "ann"))));
        app.persist(new Note("n1300b", "bob"));
        String source = "/users/ann/notes/_sync/db";
        await().atMost(Duration.ofSeconds(30)).until(() -> head(app, "/users/ann/notes") == 601);

        JsonNode all = app.json(source + "/_all_docs?include_docs=true");
        assertThat(ids(all.get("rows"))).isEqualTo(own);
        assertThat(all.get("total_rows").asInt()).isEqualTo(600);
        assertThat(ids(app.json(source + "/_all_docs?limit=2&start_key=" + encode("\"n1300\\u0000\""))
                        .get("rows")))
                .containsExactly("n1301", "n1302");
        assertThat(ids(app.json(source + "/_all_docs?descending=true&skip=1&endkey=%22n1001%22")
                        .get("rows")))
                .hasSize(598)
                .startsWith("n1598")
                .endsWith("n1001");
        assertThat(app.send("POST", source + "/_all_docs", "{\"keys\":[\"n1300b\"]}")
                        .body())
                .contains("not_found");
        assertRefused(app.get(source + "/n1300b"), 404, "missing");
        String body = JsonMapper.shared()
                .writeValueAsString(
                        Map.of("docs", own.stream().map(id -> Map.of("id", id)).toList()));
        assertThat(ids(parse(app.send("POST", source + "/_bulk_get", body).body())
                        .get("results")))
                .isEqualTo(own);
    }

    @OnBothDatabases
    void keepsBoundedCheckpointsPerPartition(Db db) {
        TestApp app = KENNEL.on(db);
        String path = "/users/ann/notes/_sync/db/_local/x_y.z%3D%3D";
        assertRefused(app.get(path), 404, "missing");

        for (int seq : new int[] {1, 2}) {
            assertThat(app.send("PUT", path, "{\"_id\":\"other\",\"last_seq\":" + seq + "}")
                            .statusCode())
                    .isEqualTo(201);
        }

        assertThat(app.json(path)).isEqualTo(parse("{\"_id\":\"_local/x_y.z==\",\"_rev\":\"0-1\",\"last_seq\":2}"));
        assertRefused(app.get(path.replace("ann", "bob")), 404, "missing");
        assertRefused(app.send("PUT", path, "{\"a\":\"" + "x".repeat(66_000) + "\"}"), 413, "65536");
        assertThat(Stream.of("2", "3", "4")
                        .map(id -> app.send("PUT", path + id, "{}").statusCode()))
                .containsExactly(201, 201, 403);
        assertThat(app.get(path).statusCode())
                .as("an anonymous caller evicts nobody")
                .isEqualTo(200);
    }

    @Test
    void takesGzipAndRefusesBodiesPastTheLimits() throws Exception {
        TestApp app = KENNEL.on(Db.H2);
        String deep = "{\"docs\":" + "[".repeat(5000);

        assertThat(postGzip(app, gzip("{\"docs\":[]}")).body()).isEqualTo("{\"results\":[]}\n");
        assertRefused(postGzip(app, gzip(" ".repeat(20 << 20))), 413, "1048576");
        assertRefused(postGzip(app, gzip(deep)), 400, "32 levels");
        assertRefused(postGzip(app, Arrays.copyOf(gzip(deep), 20)), 400, "gzip");
        assertRefused(app.send("POST", DB + "/_bulk_get", " ".repeat(1_100_000)), 413, "1048576");
        assertRefused(
                app.send("POST", DB + "/_bulk_get", "{\"docs\":[" + "{},".repeat(60_000) + "{}]}"), 400, "tokens");
        for (String broken : List.of(deep, "{", "[]", "{} {}", "null")) {
            assertRefused(app.send("POST", "/dogs/_changes", broken), 400, "The body");
        }
    }

    @OnBothDatabases
    void noInputCausesAServerError(Db db) {
        TestApp app = KENNEL.on(db);
        add(app, "fuzz");
        Fuzz fuzz = new Fuzz(new Random(db.name().hashCode()));
        Set<Integer> statuses = new HashSet<>();
        for (int i = 0; i < Integer.getInteger("fuzz.requests", 500); i++) {
            String method = fuzz.method();
            String body = method.startsWith("P") ? fuzz.body() : null;

            String path = fuzz.path(body);
            HttpResponse<String> response = app.send(method, path, body, fuzz.headers());

            assertThat(response.statusCode()).as("%s %s %s", method, path, body).isLessThan(500);
            statuses.add(response.statusCode());
        }
        assertThat(statuses).contains(200, 400, 403, 404, 405);
        assertThat(app.send("POST", "/dogs/_changes", "{}").statusCode()).isEqualTo(200);
    }

    /** Nothing is written to this partition, so nothing is posted. */
    @OnBothDatabases
    void noSubscriptionCausesAServerError(Db db) {
        TestApp app = KENNEL.on(db);
        Fuzz fuzz = new Fuzz(new Random(db.name().hashCode()));
        Set<Integer> statuses = new HashSet<>();
        for (int i = 0; i < Integer.getInteger("fuzz.requests", 150); i++) {
            String body = fuzz.subscription(KENNEL.callback());
            int status =
                    app.send("POST", "/users/nobody/notes/_subscriptions", body).statusCode();
            assertThat(status).as(body).isLessThan(500);
            statuses.add(status);
        }
        assertThat(statuses).contains(200, 201, 400);
    }

    @Test
    void refusesAQueryThatDoesNotDecode() throws IOException {
        try (Listener client = new Listener(KENNEL.on(Db.H2), "/dogs/_changes?since=%zz")) {
            assertThat(client.head()).contains(" 400");
            assertThat(client.rest()).contains("percent-encoded");
        }
    }

    private static JsonNode bulkGet(TestApp app, String query, List<? extends Map<String, ?>> docs) {
        String body = JsonMapper.shared().writeValueAsString(Map.of("docs", docs));
        JsonNode answer =
                parse(app.send("POST", DB + "/_bulk_get" + query, body).body());
        assertThat(answer.propertyNames()).containsExactly("results");
        return answer.get("results");
    }

    private static HttpResponse<String> postGzip(TestApp app, byte[] body) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create(app.url(DB + "/_bulk_get")))
                .headers("Content-Type", "application/json", "Content-Encoding", "gzip")
                .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                .build();
        return TestApp.HTTP.send(request, HttpResponse.BodyHandlers.ofString());
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(StandardCharsets.UTF_8));
        }
        return bytes.toByteArray();
    }
}
