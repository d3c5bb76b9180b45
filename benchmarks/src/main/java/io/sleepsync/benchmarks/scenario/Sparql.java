package io.sleepsync.benchmarks.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sleepsync.benchmarks.model.UntrackedDog;
import io.sleepsync.benchmarks.report.Unit;
import io.sleepsync.benchmarks.rig.Bench;
import io.sleepsync.benchmarks.rig.Clock;
import io.sleepsync.benchmarks.rig.Http;
import io.sleepsync.benchmarks.rig.Receiver;
import io.sleepsync.benchmarks.rig.Samples;
import java.net.URLEncoder;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.jena.fuseki.main.FusekiServer;
import org.apache.jena.sparql.core.DatasetGraphFactory;

/** Calls through the proxy, which has a subscriber, beside the same calls straight to an in-memory Fuseki. */
final class Sparql {

    private Sparql() {}

    static void run(Bench bench) throws Exception {
        FusekiServer fuseki = FusekiServer.create()
                .loopback(true)
                .port(0)
                .add("/store", DatasetGraphFactory.createTxnMem())
                .build()
                .start();
        bench.keep(fuseki::stop);
        String direct = "http://127.0.0.1:" + fuseki.getHttpPort() + "/store";
        Receiver receiver = bench.keep(new Receiver("\"s\":"));
        String proxy = bench.app(bench.postgres(), UntrackedDog.class)
                .with("sleep.sparql.query-url=" + direct, "sleep.sparql.update-url=" + direct)
                .with(receiver.subscription("/sparql", "triples"))
                .launch()
                .url("/sparql");

        int triples = bench.scaled(10_000);
        AtomicInteger graphs = new AtomicInteger();
        List<Samples> updates = bench.rounds(8, 7)
                .of(
                        () -> {
                            long total = receiver.arrivals().count() + triples;
                            double millis = insert(proxy, graphs.incrementAndGet(), triples);
                            // Delivery must not run into the next turn.
                            receiver.arrivals().awaitTotal(total);
                            return millis;
                        },
                        () -> insert(direct, graphs.incrementAndGet(), triples));
        bench.figure(
                        "A SPARQL update of " + Bench.count(triples) + " triples",
                        Unit.MILLIS,
                        updates.get(0).median())
                .beside("Fuseki without the proxy", updates.get(1).median())
                .atMostTimes(3);

        String query = "?query=" + URLEncoder.encode("select * { graph <http://g/1> { ?s ?p ?o } } limit 10", UTF_8);
        List<Samples> queries = bench.rounds(1500, 500).of(() -> select(proxy + query), () -> select(direct + query));
        double added = queries.get(0).median() - queries.get(1).median();
        bench.figure("A SPARQL query, time added by the proxy", Unit.MILLIS, added)
                .under(2);
    }

    private static double insert(String endpoint, int graph, int triples) throws Exception {
        String update = IntStream.range(0, triples)
                .mapToObj(n -> "<http://s/" + n / 10 + "> <http://p/" + n % 10 + "> \"value " + n + "\" .")
                .collect(Collectors.joining("\n", "insert data { graph <http://g/" + graph + "> {\n", "} }"));
        return Clock.millis(() -> Http.send("POST", endpoint, update, "Content-Type", "application/sparql-update"));
    }

    private static double select(String url) throws Exception {
        return Clock.millis(() -> Http.send("GET", url, null, "Accept", "application/sparql-results+json"));
    }
}
