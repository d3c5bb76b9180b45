package io.sleepsync.sparql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.sleepsync.testing.Db;
import io.sleepsync.testing.TestApp;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import tools.jackson.databind.JsonNode;

/** The protocol at /sparql, in an app that is set up as the delta service would be. */
class SparqlProxyTest {

    @RestControllerAdvice
    static class CatchAll {
        @ExceptionHandler
        String any(Exception failure) {
            return "Sorry";
        }
    }

    private static Fuseki fuseki;
    private static Callback effective;
    private static Callback potential;
    private static Callback typed;
    private static TestApp app;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        fuseki = new Fuseki();
        effective = new Callback();
        potential = new Callback();
        typed = new Callback();
        Path config = Files.writeString(
                folder.resolve("config.properties"),
                "queryURL=" + fuseki.queryUrl() + " \r\nupdateURL=" + fuseki.updateUrl()
                        + "\r\nqueryUser=reader\r\nqueryPwd=r\r\nupdateUser=writer\r\nupdatePwd=w\r\n");
        Path subscribers =
                Files.writeString(folder.resolve("subscribers.json"), "{\"effectives\":[\"" + effective.url() + "\"]}");
        app = TestApp.on(Db.H2)
                .with(CatchAll.class)
                .properties("CONFIGFILE=" + config, "SUBSCRIBERSFILE=" + subscribers)
                .properties("sleep.subscriptions.allowed-callbacks=" + potential.url())
                .properties("sleep.sparql.max-request-size=100KB")
                .properties(typed.settings("typed", "typed-triples"))
                .start();
        assertThat(app.send("POST", "/registerForPotentialDifferences", "{\"callback\":\"" + potential.url() + "\"}")
                        .statusCode())
                .isEqualTo(200);
    }

    @AfterAll
    static void stop() {
        app.close();
        List.of(effective, potential, typed).forEach(Callback::close);
        fuseki.close();
    }

    @BeforeEach
    void reset() {
        fuseki.filter = Fuseki.PASS;
        toldSinceLastTime(effective);
        List.of(effective, potential, typed).forEach(callback -> callback.bodies.clear());
        fuseki.write("DROP ALL");
    }

    @Test
    void aRepeatedInsertIsPotentialTwiceAndEffectiveOnce() {
        String insert = "with <http://graph1> insert { <http://uri1> <http://predicate1> <http://object1> }";
        for (String text : List.of(insert + " where {}", insert)) {
            reset();
            assertThat(update(text).statusCode()).isEqualTo(204);
            assertThat(form("update=" + encode(text)).statusCode()).isEqualTo(204);

            assertThat(fuseki.quads()).hasSize(1);
            assertThat(toldSinceLastTime(potential)).containsExactly("+http://object1", "+http://object1");
            assertThat(toldSinceLastTime(effective)).containsExactly("+http://object1");
            assertThat(effective.bodies.get(0).get(0).toString())
                    .isEqualTo(
                            "{'graph':'http://graph1','delta':{'inserts':[{'s':'http://uri1','p':'http://predicate1',"
                                            .replace('\'', '"')
                                    + "\"o\":\"http://object1\"}],\"deletes\":[]}}");
        }
    }

    @Test
    void languageTagsAndDatatypesSurvive() {
        update("INSERT DATA { GRAPH <http://g> { <http://s> <http://p> 'hé'@nl, 7, [] } }");

        JsonNode body = await().atMost(Duration.ofSeconds(30))
                .until(
                        () -> typed.bodies.stream()
                                .filter(told -> told.toString().contains("hé"))
                                .toList(),
                        found -> !found.isEmpty())
                .get(0);
        JsonNode inserts = body.at("/delta/0/inserts");
        assertThat(inserts.at("/0/o/lang").asString()).isEqualTo("nl");
        assertThat(inserts.at("/1/o/datatype").asString()).isEqualTo("http://www.w3.org/2001/XMLSchema#integer");
        assertThat(inserts.at("/2/o/type").asString()).isEqualTo("bnode");
    }

    @Test
    void queriesPassInEveryFormWithTheirNegotiationAndErrors() throws Exception {
        fuseki.write("INSERT DATA { GRAPH <http://g> { <http://s> <http://p> 'hé' } }");
        String query = "SELECT ?o { ?s ?p ?o FILTER (?o = 'hé') }";
        String dataset = "default-graph-uri=http://g";
        for (HttpResponse<String> answer : List.of(
                app.get("/sparql?" + dataset + "&query=" + encode(query), "Accept", "text/csv"),
                app.send("POST", "/sparql/", dataset + "&query=" + encode(query), csv(TripleStore.FORM)),
                app.send("POST", "/sparql?" + dataset, query, csv("Application/SPARQL-query; charset=utf-8")))) {
            assertThat(answer.body()).isEqualTo("o\r\nhé\r\n");
            assertThat(answer.headers().firstValue("Content-Type").orElseThrow())
                    .startsWith("text/csv");
        }

        HttpResponse<String> direct = TestApp.HTTP.send(
                HttpRequest.newBuilder(URI.create(fuseki.queryUrl() + "?query=SELEKT"))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        HttpResponse<String> proxied = app.get("/sparql?query=SELEKT");
        assertThat(proxied.statusCode()).isEqualTo(400);
        assertThat(proxied.body()).isEqualTo(direct.body());
    }

    @Test
    void theStoreSeesItsOwnCredentialsAndNotTheCallers() {
        List<String> seen = new CopyOnWriteArrayList<>();
        fuseki.filter = (request, response, chain) -> {
            HttpServletRequest http = (HttpServletRequest) request;
            String basic = http.getHeader("Authorization").substring("Basic ".length());
            seen.add(new String(Base64.getDecoder().decode(basic), UTF_8) + " " + http.getHeader("Cookie") + " "
                    + http.getParameter("access_token"));
            chain.doFilter(request, response);
        };
        app.get("/sparql?access_token=t&query=" + encode("ASK {}"), "Authorization", "Bearer t", "Cookie", "a=b");
        update("CREATE GRAPH <http://g>");

        assertThat(seen).containsExactly("reader:r null null", "writer:w null null");
    }

    @Test
    void anUpdateSentAsAQueryOrWithADatasetIsReported() {
        form("query=" + encode("PREFIX : <http://e/> INSERT DATA { GRAPH :g { :s :p 'a' } }"));
        form("using-graph-uri=http://e/g&update=" + encode("INSERT { ?s ?p 'b' } WHERE { ?s ?p 'a' }"));

        assertThat(toldSinceLastTime(effective)).containsExactly("+a", "+b");
    }

    @Test
    void anUpdateInAStoresOwnDialectDoesNotPassAsAQuery() {
        List<String> passed = new CopyOnWriteArrayList<>();
        fuseki.filter = (request, response, chain) -> passed.add(request.getParameter("query"));
        String query = "DEFINE input:inference 'rules' SELECT ?add { ?add <http://e/delete> ?o }";

        for (String start : List.of("DEFINE sql:log-enable 3 INSERT", "\\u0049NSERT", "MODIFY <http://g> INSERT")) {
            assertRefused(form("query=" + encode(start + " DATA { <http://s> <http://p> 1 }")), 400, "not valid");
        }
        form("query=" + encode(query));

        assertThat(passed).containsExactly(query);
    }

    @Test
    void anAnswerThatTheStoreBreaksOffDoesNotLookWhole() {
        fuseki.filter = (request, response, chain) -> {
            response.getOutputStream().print("o\r\nfirst\r\n");
            response.flushBuffer();
            throw new IOException("The store fails");
        };

        assertThatThrownBy(() -> app.get("/sparql?query=ASK%7B%7D")).isInstanceOf(UncheckedIOException.class);
    }

    @Test
    void whatIsRefusedWritesNothingAndTellsNobody() {
        String insert = "INSERT DATA { <http://s> <http://p> 1 }";

        HttpResponse<String> byStore = update(insert + "; CLEAR GRAPH <http://absent>");
        assertThat(byStore.statusCode()).isEqualTo(500);
        assertThat(byStore.body()).contains("No such graph");
        assertRefused(update(insert + "; LOAD <urn:nothing>"), 422, "LOAD");
        assertRefused(update(insert + " ".repeat(110_000)), 413, "max-request-size");
        assertRefused(update("DELETE { ?s ?p ?o } WHERE " + "{".repeat(90_000)), 400, "nested");
        assertRefused(app.get("/sparql?update=" + encode(insert)), 405, "POST");
        assertRefused(app.get("/sparql?query=" + encode(insert)), 405, "POST");
        assertRefused(app.send("PUT", "/sparql", insert), 405, "GET or POST");
        assertRefused(app.send("POST", "/sparql", insert), 415, TripleStore.UPDATE);
        assertRefused(app.get("/sparql"), 400, "exactly one");
        assertRefused(form("query=ASK%7B%7D&update=" + encode(insert)), 400, "exactly one");
        assertRefused(form("update=%zz"), 400, "badly encoded");
        assertRefused(form("using-graph-uri=a%3Eb&update=" + encode(insert)), 422, "legal term");

        assertThat(fuseki.quads()).isEmpty();
        assertThat(toldSinceLastTime(potential)).isEmpty();
    }

    private static void assertRefused(HttpResponse<String> answer, int status, String reason) {
        assertThat(answer.body()).contains(reason);
        assertThat(answer.statusCode()).isEqualTo(status);
    }

    /** Delivery is in order, so once a marker has arrived, so has all before it. */
    private static List<String> toldSinceLastTime(Callback callback) {
        String marker = "marker" + UUID.randomUUID();
        update("INSERT DATA { <http://s> <http://p> '" + marker + "' }");
        effective.awaitObjectsThrough("+" + marker);
        potential.awaitObjectsThrough("+" + marker);
        return callback.awaitObjectsThrough("+" + marker).stream()
                .filter(object -> !object.startsWith("+marker"))
                .toList();
    }

    private static HttpResponse<String> update(String text) {
        return app.send("POST", "/sparql", text, "Content-Type", TripleStore.UPDATE);
    }

    private static HttpResponse<String> form(String body) {
        return app.send("POST", "/sparql", body, "Content-Type", TripleStore.FORM);
    }

    private static String[] csv(String contentType) {
        return new String[] {"Content-Type", contentType, "Accept", "text/csv"};
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8);
    }
}
