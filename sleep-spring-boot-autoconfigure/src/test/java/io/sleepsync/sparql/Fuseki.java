package io.sleepsync.sparql;

import jakarta.servlet.Filter;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.jena.fuseki.main.FusekiServer;
import org.apache.jena.sparql.core.DatasetGraph;
import org.apache.jena.sparql.core.DatasetGraphFactory;
import org.apache.jena.sparql.core.Quad;
import org.apache.jena.sparql.exec.UpdateExec;

/** A real triple store on a free loopback port, whose content and requests a test can reach directly. */
final class Fuseki implements AutoCloseable {

    static final Filter PASS = (request, response, chain) -> chain.doFilter(request, response);

    /** Sees every request before the store does. */
    volatile Filter filter = PASS;

    private final DatasetGraph data;
    private final FusekiServer server;

    Fuseki() {
        this(DatasetGraphFactory.createTxnMem());
    }

    Fuseki(DatasetGraph data) {
        this.data = data;
        this.server = FusekiServer.create()
                .loopback(true)
                .port(0)
                .addFilter("/*", (request, response, chain) -> filter.doFilter(request, response, chain))
                .add("/data", data)
                .start();
    }

    String queryUrl() {
        return "http://localhost:" + server.getHttpPort() + "/data/query";
    }

    String updateUrl() {
        return "http://localhost:" + server.getHttpPort() + "/data/update";
    }

    TripleStore client() {
        return new TripleStore(
                new Endpoint("query", queryUrl(), null, null),
                new Endpoint("update", updateUrl(), null, null),
                Duration.ofSeconds(60));
    }

    /** Writes past any proxy. */
    void write(String update) {
        data.executeWrite(() -> UpdateExec.dataset(data).update(update).execute());
    }

    Set<Quad> quads() {
        return quadsOf(data);
    }

    static Set<Quad> quadsOf(DatasetGraph data) {
        return data.calculateRead(() -> data.stream()
                .map(quad -> quad.isDefaultGraph() ? Quad.create(Terms.DEFAULT_GRAPH, quad.asTriple()) : quad)
                .collect(Collectors.toSet()));
    }

    @Override
    public void close() {
        server.stop();
    }
}
