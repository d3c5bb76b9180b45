package io.sleepsync.sparql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.jena.graph.Graph;
import org.apache.jena.graph.NodeFactory;
import org.apache.jena.sparql.core.DatasetGraph;
import org.apache.jena.sparql.core.DatasetGraphFactory;
import org.apache.jena.sparql.core.Quad;
import org.apache.jena.sparql.exec.UpdateExec;
import org.apache.jena.sparql.graph.GraphFactory;
import org.apache.jena.sparql.modify.UsingList;
import org.apache.jena.tdb2.DatabaseMgr;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The planned differences of an update are what it then does to a real store. */
class DifferencesTest {

    private static final String PREFIX = "PREFIX : <http://e/> PREFIX xsd: <http://www.w3.org/2001/XMLSchema#> ";
    private static final int MAX_TRIPLES = 6000;
    private static final Fuseki FUSEKI = new Fuseki();
    private static final TripleStore STORE = FUSEKI.client();

    @BeforeEach
    void fill() {
        FUSEKI.write(PREFIX + "DROP ALL; INSERT DATA { :a :p 1, [ :q 2 ] GRAPH :g { :a :p 'x'@en, [] } }");
    }

    @AfterAll
    static void stop() {
        FUSEKI.close();
    }

    @Test
    void randomRequestsEndAsTheyWouldWithoutTheProxy() throws IOException {
        int seeds = Integer.getInteger("sparql.seeds", 150);
        int changing = 0;
        for (int seed = 0; seed < seeds; seed++) {
            RandomUpdates random = new RandomUpdates(seed * 7919L);
            String content = random.content();
            String request = random.request();
            FUSEKI.write("DROP ALL; " + content);
            DatasetGraph direct = DatasetGraphFactory.createTxnMem();
            direct.executeWrite(() ->
                    UpdateExec.dataset(direct).update(content).update(request).execute());
            try {
                changing += apply(FUSEKI, STORE, request).effective().isEmpty() ? 0 : 1;
                assertSame(
                        new Differences(FUSEKI.quads(), Set.of()), new Differences(Fuseki.quadsOf(direct), Set.of()));
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("Seed " + seed + ": " + content + "\n" + request, e);
            }
        }
        assertThat(changing).isGreaterThan(seeds / 2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT { ?id :at ?now } WHERE { BIND (UUID() AS ?id) BIND (NOW() AS ?now) }",
                "INSERT DATA { :b :p 2 }; INSERT { ?s :r ?r } WHERE { ?s :p 2 BIND (RAND() AS ?r) }",
                "INSERT DATA { :b :p '2' }; INSERT { ?s :r ?n } WHERE { ?s :p '2' BIND (xsd:integer('3') AS ?n) }",
                "INSERT { [] :at ?now } WHERE { BIND (NOW() AS ?now) }",
                "WITH :absent INSERT { :a :p ?o } WHERE { BIND (1 AS ?o) }",
                "WITH :absent INSERT { :a :p ?o } WHERE { GRAPH :g { :a :p ?o FILTER isLiteral(?o) } }",
                "with :new insert { :a :p :o }; with :g delete { :a :p 'x'@en } # as the delta service's users write",
                "BASE <http://e/x/> INSERT { <../y> <p> ?o } WHERE { BIND (IRI('z') AS ?o) }",
                "INSERT DATA { <http://e/x/../y> :p <urn:uuid:1> }",
                "INSERT { :a :n ?n } WHERE { SELECT (COUNT(*) AS ?n) { ?s ?p ?o } }",
                "WITH :g INSERT { :a :n ?n } WHERE { SELECT (COUNT(*) AS ?n) { ?s ?p ?o } }",
                "DELETE WHERE { :a ?p ?o }",
                "DELETE WHERE { :a :p ?o }; INSERT DATA { :a :p [] , 1 }; DELETE WHERE { ?s :q 2 }",
                "ADD :g TO DEFAULT; CREATE GRAPH :h; MOVE DEFAULT TO :h",
                "CLEAR GRAPH :g"
            })
    void changesTheStoreAsReported(String update) throws IOException {
        assertThat(apply(FUSEKI, STORE, PREFIX + update).effective().isEmpty()).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            INSERT DATA { :b :p 1 }; LOAD SILENT <urn:nothing>                                         | 422 | LOAD
            INSERT { ?b :at ?now } WHERE { ?b :q 2 BIND (NOW() AS ?now) }                              | 422 | blank nodes
            CLEAR DEFAULT; INSERT { :a :p ?o } WHERE { SERVICE <urn:nothing> { ?s ?p ?o } }            | 422 | SERVICE
            CLEAR GRAPH :g; DELETE { ?s ?p ?o } WHERE { ?s ?p ?o FILTER <java:java.lang.Object>(?o) }  | 422 | function
            INSERT DATA { :a :p <<( :a :p 1 )>> }                                                      | 422 | not a legal term
            INSERT DATA { :a :p 'x'@en--ltr }                                                          | 422 | RDF 1.2
            INSERT DATA { :a :p <http://e/\\u003E> }                                                   | 422 | not a legal term
            INSERT DATA { :a :p <relative> }                                                           | 400 | BASE
            DELETE { ?s ?p ?o }                                                                        | 400 | not valid SPARQL
            INSERT DATA { :a :p "open }                                                                | 400 | not valid SPARQL
            INSERT { :a :p ?o } WHERE { BIND (IRI('http://e/x/../y') AS ?o) }                          | 422 | not a legal term
            INSERT { ?s :r ?m } WHERE { ?s :q 2 . ?m <http://jena.apache.org/ARQ/property#assign> ?s } | 422 | other solutions
            CLEAR DEFAULT; INSERT { :a :p ?o } WHERE { BIND (<http://jena.apache.org/ARQ/jsFunction#f>() AS ?o) } | 400 | cannot be evaluated
            CLEAR GRAPH <urn:x-arq:UnionGraph>                                                         | 422 | union graph
            COPY :absent TO :g                                                                         | 400 | SILENT
            """)
    void refusesWhatItCannotDescribe(String update, int status, String reason) {
        assertThatThrownBy(() -> apply(FUSEKI, STORE, PREFIX + update)).isInstanceOfSatisfying(Refusal.class, e -> {
            assertThat(e.reason()).contains(reason);
            assertThat(e.status()).isEqualTo(status);
        });
    }

    @Test
    void aComputedIriIsResolvedAgainstTheBaseOfItsOwnOperation() throws IOException {
        String insert = " INSERT { :a :p ?o } WHERE { BIND (IRI('z') AS ?o) }";
        assertThat(insertedIris("BASE <http://one/>" + insert + "; BASE <http://two/>" + insert))
                .containsExactly("http://one/z", "http://two/z");
        assertThat(insertedIris("CLEAR DEFAULT;" + insert)).noneMatch(iri -> iri.startsWith("file:"));
    }

    @Test
    void anIriThatAParserWouldChangeIsStillDeleted() throws IOException {
        FUSEKI.write(PREFIX
                + "INSERT { :odd :p ?o } WHERE { BIND (IRI('http://e/x/../y') AS ?o) }; INSERT DATA { :odd :p 1 }");
        Planner.Plan plan = apply(FUSEKI, STORE, PREFIX + "DELETE WHERE { :odd :p ?o }");
        assertThat(plan.effective().deletes()).hasSize(2);
    }

    @Test
    void theProtocolsDatasetAlsoReachesAnOperationThatIsSentAsWritten() throws IOException {
        UsingList dataset = new UsingList();
        dataset.addUsing(NodeFactory.createURI("http://e/g"));
        Planner.Plan plan = apply(FUSEKI, STORE, PREFIX + "INSERT { :b :r ?o } WHERE { :a :p ?o }", dataset);
        assertThat(plan.effective().inserts()).hasSize(2);
    }

    @Test
    void whatWouldFillTheHeapIsRefused() {
        FUSEKI.write(insert(0, 2000) + "; INSERT DATA { :long :text '" + "x".repeat(10_000) + "' }");
        String all = "GRAPH :bulk { ?s ?p ?o }";
        for (String update : List.of(
                "INSERT { ?s ?p ?text } WHERE { " + all + " :long :text ?text }",
                "INSERT { ?s ?p '" + "x".repeat(10_000) + "' } WHERE { " + all + " }",
                "ADD :bulk TO :copy;".repeat(5),
                "CLEAR DEFAULT; INSERT { :a :p ?n } WHERE { SELECT (COUNT(DISTINCT *) AS ?n) { VALUES ?v { 1 2 3 4 } "
                        + all + " } }",
                "INSERT DATA { :a :p " + "1, ".repeat(MAX_TRIPLES + 1) + " and no need to read on")) {
            assertThatThrownBy(() -> apply(FUSEKI, STORE, PREFIX + update), "%.60s", update)
                    .hasMessageContaining("max-triples");
        }
    }

    @ParameterizedTest
    @MethodSource("growingValues")
    void valuesThatWouldFillTheHeapAreRefused(String where) {
        assertThatThrownBy(() -> planHere(where, STORE.timeout()))
                .hasMessageStartingWith("The functions of the WHERE clause");
    }

    static List<String> growingValues() {
        String text = "'" + "x".repeat(3000) + "'";
        String rows = "VALUES ?v { " + "1 ".repeat(3000) + "}";
        return List.of(
                "BIND (" + text + " AS ?t) FILTER (CONCAT(?t" + ", ?t".repeat(3000) + ") = '')",
                "FILTER (" + "REPLACE(".repeat(23) + "'x'" + ", '.+', '$0$0')".repeat(23) + " = '')",
                "FILTER NOT EXISTS { FILTER (REPLACE(" + text + ", 'x', " + text + ") = '') }",
                "{ SELECT (GROUP_CONCAT(?v; SEPARATOR=" + text + ") AS ?n) { " + rows + " } }",
                IntStream.range(0, 16)
                        .mapToObj(i -> "BIND (?n%d * ?n%d AS ?n%d)".formatted(i, i, i + 1))
                        .collect(Collectors.joining(" ", "BIND (99 AS ?n0) ", "")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "FILTER REGEX(%s, '(.*a){20}b')",
                "VALUES ?p { '(.*a){20}b' } BIND (REPLACE(%s, ?p, '', 'i') AS ?n)",
                "{ SELECT (SUM(IF(EXISTS { FILTER REGEX(%s, '(.*a){20}b') }, 1, 0)) AS ?n) {} }",
                "{ SELECT ?n { VALUES ?n { 1 2 } } ORDER BY REGEX(%s, '(.*a){20}b') }",
                "{ SELECT ?n { VALUES ?n { 1 2 } } ORDER BY REGEX(%s, '(.*a){20}b') LIMIT 1 }",
                "{ SELECT (COUNT(*) AS ?n) { VALUES ?v { 1 2 } } GROUP BY REGEX(%s, '(.*a){20}b') }",
                "VALUES ?n { 1 } OPTIONAL { { SELECT ?v { VALUES ?v { 1 } } LIMIT 1 } FILTER (?n = ?v && REGEX(%s, '(.*a){20}b')) }"
            })
    void aRunawayRegexEndsWithTheTimeLimit(String where) {
        String text = "'" + "a".repeat(60) + "'";
        assertTimeoutPreemptively(
                Duration.ofSeconds(10),
                () -> assertThatThrownBy(() -> planHere(where.formatted(text), Duration.ofMillis(300)))
                        .hasMessageContaining("sleep.sparql.timeout"));
    }

    @Test
    void boundedFunctionsStillGiveTheirValues() {
        Planner.Plan plan = planHere("""
                { SELECT (GROUP_CONCAT(DISTINCT REPLACE(?v, '(O)', '$1$1', 'i'); SEPARATOR='-') AS ?all) {
                  VALUES ?v { 'dog' 'cat' 'fox' 7 } FILTER (REGEX(?v, 'o') && !BOUND(?none)) } }
                BIND (COALESCE(REPLACE(:iri, 'i', ''), CONCAT(STR(STRLEN(?all) * xsd:integer('2')), '!')) AS ?n)
                """, STORE.timeout());

        assertThat(plan.effective().inserts())
                .extracting(quad -> quad.getObject().getLiteralLexicalForm())
                .containsExactlyInAnyOrder("first", "18!");
    }

    /** After a write, so that the proxy must evaluate the clause. */
    private static Planner.Plan planHere(String where, Duration timeout) {
        String update = PREFIX + "INSERT DATA { :b :p 'first' }; INSERT { :b :p ?n } WHERE { " + where + " }";
        Budget budget = new Budget(MAX_TRIPLES, timeout);
        return Planner.plan(UpdateParser.parse(update, new UsingList(), budget), new StoredQuads(STORE, budget));
    }

    @Test
    void aStoreThatStallsInMidAnswerIsGivenUp() {
        CompletableFuture<Void> over = new CompletableFuture<>();
        FUSEKI.filter = (request, response, chain) -> {
            response.flushBuffer();
            over.join();
        };
        Endpoint url = new Endpoint("url", FUSEKI.queryUrl(), null, null);
        TripleStore impatient = new TripleStore(url, url, Duration.ofMillis(500));
        try {
            assertThatThrownBy(() -> impatient.stream(impatient.queryRequest("").build())
                            .body()
                            .read())
                    .isInstanceOfSatisfying(
                            Refusal.class, e -> assertThat(e.status()).isEqualTo(504));
        } finally {
            FUSEKI.filter = Fuseki.PASS;
            over.complete(null);
        }
    }

    @Test
    void largeUpdatesAreExactUpToTheLimit() throws IOException {
        assertThat(apply(FUSEKI, STORE, insert(0, 3000)).effective().inserts()).hasSize(3000);
        Planner.Plan overlapping = apply(FUSEKI, STORE, insert(0, 5995));
        assertThat(overlapping.potential().inserts()).hasSize(5995);
        assertThat(overlapping.effective().inserts()).hasSize(2995);

        apply(FUSEKI, STORE, insert(5995, 6001));
        for (String tooMuch : Set.of(insert(0, 6001), PREFIX + "DROP GRAPH :bulk")) {
            assertThatThrownBy(() -> apply(FUSEKI, STORE, tooMuch)).hasMessageContaining("max-triples");
        }
    }

    @Test
    void storesThatRespellValuesAreFollowed() throws IOException {
        try (Fuseki tdb = new Fuseki(DatabaseMgr.createDatasetGraph())) {
            tdb.write(PREFIX + "INSERT DATA { :a :p 1, '2020-01-01T00:00:00Z'^^xsd:dateTime }");
            Planner.Plan plan = apply(
                    tdb,
                    tdb.client(),
                    PREFIX + "DELETE WHERE { :a :p ?o };"
                            + " INSERT DATA { :a :p 01, '2020-01-01T00:00:00.000Z'^^xsd:dateTime }");
            assertThat(plan.potential().inserts()).hasSize(2);

            for (String delete : Set.of(
                    "DELETE WHERE { :a :p ?o }",
                    "DELETE { :a :p ?o } INSERT { :a :at ?now } WHERE { :a :p ?o BIND (STR(NOW()) AS ?now) }")) {
                tdb.write(PREFIX + "DROP ALL; INSERT DATA { :a :p 01.5, 1.0E1, '2'^^xsd:float, '1'^^xsd:boolean }");
                assertThat(apply(tdb, tdb.client(), PREFIX + delete).effective().deletes())
                        .hasSize(4);
            }
        }
    }

    private static String insert(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(i -> ":s" + i / 10 + " :p" + i % 10 + " " + i + " .")
                .collect(Collectors.joining("\n", PREFIX + "INSERT DATA { GRAPH :bulk {", "} }"));
    }

    private static List<String> insertedIris(String update) throws IOException {
        return apply(FUSEKI, STORE, PREFIX + update).effective().inserts().stream()
                .map(quad -> quad.getObject().getURI())
                .toList();
    }

    private static Planner.Plan apply(Fuseki fuseki, TripleStore store, String update) throws IOException {
        return apply(fuseki, store, update, new UsingList());
    }

    /** Also checks that the effective differences are the store's, and that the witness tells before from after. */
    private static Planner.Plan apply(Fuseki fuseki, TripleStore store, String update, UsingList dataset)
            throws IOException {
        Set<Quad> before = fuseki.quads();
        Budget budget = new Budget(MAX_TRIPLES, store.timeout());
        StoredQuads stored = new StoredQuads(store, budget);
        Planner.Plan plan = Planner.plan(UpdateParser.parse(update, dataset, budget), stored);
        EntryWriter.write(update, plan.potential(), plan.effective());
        String witness = Witness.of(plan.effective(), stored);
        if (plan.effective().inserts().size() != plan.effective().deletes().size()) {
            assertThat(store.select(witness, row -> {})).isEmpty();
        }

        HttpResponse<byte[]> answer = store.update(plan.text());

        assertThat(answer.statusCode()).as(new String(answer.body(), UTF_8)).isEqualTo(204);
        assertThat(store.select(witness, row -> {})).hasSize(1);
        Set<Quad> after = fuseki.quads();
        assertSame(plan.effective(), new Differences(minus(after, before), minus(before, after)));
        return plan;
    }

    private static void assertSame(Differences actual, Differences expected) {
        assertThat(asGraph(actual).isIsomorphicWith(asGraph(expected)))
                .withFailMessage(() -> "Expected " + expected + "\nbut got " + actual)
                .isTrue();
    }

    /** Folds side and graph into the predicate, so that blank nodes must match across all of them. */
    private static Graph asGraph(Differences differences) {
        Graph graph = GraphFactory.createGraphMem();
        differences.inserts().forEach(quad -> add(graph, "+", quad));
        differences.deletes().forEach(quad -> add(graph, "-", quad));
        return graph;
    }

    private static void add(Graph graph, String side, Quad quad) {
        graph.add(
                quad.getSubject(),
                NodeFactory.createURI(side + quad.getGraph() + quad.getPredicate()),
                quad.getObject().isLiteral()
                        ? NodeFactory.createURI(quad.getObject().toString())
                        : quad.getObject());
    }

    private static Collection<Quad> minus(Set<Quad> all, Set<Quad> others) {
        return all.stream().filter(quad -> !others.contains(quad)).toList();
    }
}
