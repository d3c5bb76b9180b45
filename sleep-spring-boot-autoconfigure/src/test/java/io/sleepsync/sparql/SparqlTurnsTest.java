package io.sleepsync.sparql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sleepsync.store.Database;
import io.sleepsync.store.FeedCatalog;
import io.sleepsync.store.SparqlTurn;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.OnBothDatabases;
import io.sleepsync.testing.TestApp;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.jena.sparql.modify.UsingList;
import org.junit.jupiter.api.AfterEach;

/** Two instances in front of one store: updates take turns, and none is lost when an answer or an instance is. */
class SparqlTurnsTest {

    private final ExecutorService clients = Executors.newCachedThreadPool();
    private final Fuseki fuseki = new Fuseki();
    private final Callback told = new Callback();
    private TestApp first;
    private TestApp second;

    SparqlTurnsTest() throws IOException {}

    @AfterEach
    void stop() {
        clients.shutdownNow();
        Stream.of(first, second).filter(Objects::nonNull).forEach(TestApp::close);
        told.close();
        fuseki.close();
    }

    @OnBothDatabases
    void everyAppliedUpdateIsToldOnceAndInOrder(Db db) throws IOException {
        TestApp.Builder app = TestApp.on(db)
                .properties("sleep.sparql.query-url=" + fuseki.queryUrl())
                .properties("sleep.sparql.update-url=" + fuseki.updateUrl())
                .properties("spring.datasource.hikari.maximum-pool-size=2")
                .properties(told.settings("index", "triples"));
        first = app.start();
        second = app.start();

        anUpdateWaitsForOneOnAnotherInstance();
        concurrentIncrementsAreExact();
        aMissedAnswerIsSettledByAskingTheStore();
        aCrashLosesNoNotification();
    }

    private void anUpdateWaitsForOneOnAnotherInstance() {
        CompletableFuture<Void> arrived = new CompletableFuture<>();
        CompletableFuture<Void> proceed = new CompletableFuture<>();
        onNextUpdate((request, response, chain) -> {
            arrived.complete(null);
            proceed.join();
            chain.doFilter(request, response);
        });
        CompletableFuture<Integer> held = send(first, insert("'same'"));
        arrived.join();
        CompletableFuture<Integer> waiting = send(second, insert("'same'"));
        await().atMost(Duration.ofSeconds(30))
                .until(() -> first.jdbc().queryForObject("select count(next_holder) from sleep_sparql_turn", int.class)
                        == 1);
        proceed.complete(null);

        assertThat(List.of(held.join(), waiting.join())).containsOnly(204);
        assertTold("+same");
    }

    private void concurrentIncrementsAreExact() {
        fuseki.write("INSERT DATA { <http://counter> <http://is> 0 }");
        String increment = "DELETE { ?s <http://is> ?n } INSERT { ?s <http://is> ?next }"
                + " WHERE { ?s <http://is> ?n BIND (?n + 1 AS ?next) }";
        List<CompletableFuture<Integer>> answers = IntStream.range(0, 20)
                .mapToObj(i -> send(i % 2 == 0 ? first : second, increment))
                .toList();

        assertThat(answers.stream().map(CompletableFuture::join)).containsOnly(204);
        assertTold(IntStream.range(0, 20)
                .boxed()
                .flatMap(i -> List.of("-" + i, "+" + (i + 1)).stream())
                .toArray(String[]::new));
    }

    private void aMissedAnswerIsSettledByAskingTheStore() {
        onNextUpdate((request, response, chain) -> ((HttpServletResponse) response).setStatus(504));
        assertThat(send(first, insert("'never applied'")).join()).isEqualTo(504);
        assertTold();

        // A service mesh says 503 when it loses the answer, and a store may report success by a redirect.
        for (int shown : List.of(504, 503, 303)) {
            onNextUpdate((request, response, chain) ->
                    chain.doFilter(request, new HttpServletResponseWrapper((HttpServletResponse) response) {
                        @Override
                        public void setStatus(int status) {
                            super.setStatus(shown);
                        }
                    }));
            assertThat(send(first, insert("'applied" + shown + "'")).join()).isEqualTo(shown);
            assertTold("+applied" + shown);
        }
    }

    /** Leaves what a third instance would that died just after the store's answer. No later update is needed. */
    private void aCrashLosesNoNotification() throws IOException {
        String update = insert("'crashed'");
        SparqlTurn dead = new SparqlTurn(
                first.bean(Database.class),
                first.bean(FeedCatalog.class).byPath("/sparql").orElseThrow());
        await().atMost(Duration.ofSeconds(30)).until(dead::tryTake);
        StoredQuads before = new StoredQuads(fuseki.client(), new Budget(10, Duration.ofMinutes(1)));
        Planner.Plan plan = Planner.plan(UpdateParser.parse(update, new UsingList(), before.budget()), before);
        SparqlTurn.Update record = new SparqlTurn.Update(
                Witness.of(plan.effective(), before),
                true,
                EntryWriter.write(update, plan.potential(), plan.effective()));
        assertThat(dead.record(record)).isTrue();
        fuseki.client().update(plan.text());
        first.jdbc().update("update sleep_sparql_turn set held_until = held_until - interval '1' minute");

        told.awaitObjectsThrough("+crashed");
        assertTold("+crashed");
        assertThat(dead.record(record)).as("a write under a lost turn").isFalse();
    }

    private void onNextUpdate(Filter fault) {
        fuseki.filter = (request, response, chain) -> {
            if (TripleStore.UPDATE.equals(request.getContentType())) {
                fuseki.filter = Fuseki.PASS;
                fault.doFilter(request, response, chain);
            } else {
                chain.doFilter(request, response);
            }
        };
    }

    private void assertTold(String... objects) {
        String marker = "marker" + System.nanoTime();
        assertThat(send(second, insert("'" + marker + "'")).join()).isEqualTo(204);
        List<String> all = told.awaitObjectsThrough("+" + marker);
        assertThat(all.subList(0, all.size() - 1)).containsExactly(objects);
        told.bodies.clear();
    }

    private CompletableFuture<Integer> send(TestApp app, String update) {
        return CompletableFuture.supplyAsync(
                () -> app.send("POST", "/sparql", update, "Content-Type", TripleStore.UPDATE)
                        .statusCode(),
                clients);
    }

    private static String insert(String object) {
        return "INSERT DATA { <http://s> <http://p> " + object + " }";
    }
}
