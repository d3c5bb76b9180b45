package io.sleepsync.sparql;

import java.util.Iterator;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.jena.graph.Graph;
import org.apache.jena.graph.Node;
import org.apache.jena.riot.system.PrefixMap;
import org.apache.jena.riot.system.PrefixMapFactory;
import org.apache.jena.sparql.core.DatasetGraphBaseFind;
import org.apache.jena.sparql.core.GraphView;
import org.apache.jena.sparql.core.Quad;
import org.apache.jena.sparql.core.TransactionalNotSupportedMixin;
import org.jspecify.annotations.Nullable;

/** Shows {@link StagedQuads} to Jena's query engine. */
final class StagedDataset extends DatasetGraphBaseFind implements TransactionalNotSupportedMixin {

    private final StagedQuads staged;
    private final Node defaultGraph;
    private final Consumer<Refusal> onRefusal;

    /** The listener is needed because the engine takes any failure inside a FILTER for "false". */
    StagedDataset(StagedQuads staged, Node defaultGraph, Consumer<Refusal> onRefusal) {
        this.staged = staged;
        this.defaultGraph = defaultGraph;
        this.onRefusal = onRefusal;
    }

    @Override
    protected Iterator<Quad> findInDftGraph(Node s, Node p, Node o) {
        return findInSpecificNamedGraph(defaultGraph, s, p, o);
    }

    @Override
    protected Iterator<Quad> findInAnyNamedGraphs(Node s, Node p, Node o) {
        return findInSpecificNamedGraph(Node.ANY, s, p, o);
    }

    @Override
    protected Iterator<Quad> findInSpecificNamedGraph(Node g, Node s, Node p, Node o) {
        return reporting(() -> staged.find(Quad.create(g, orAny(s), orAny(p), orAny(o))))
                .iterator();
    }

    @Override
    public boolean containsGraph(Node graph) {
        return Quad.isDefaultGraph(graph) || reporting(() -> staged.hasGraph(graph));
    }

    @Override
    public Iterator<Node> listGraphNodes() {
        return reporting(staged::graphNames).iterator();
    }

    @Override
    public Graph getDefaultGraph() {
        return GraphView.createDefaultGraph(this);
    }

    @Override
    public Graph getGraph(Node graph) {
        return GraphView.createNamedGraph(this, graph);
    }

    @Override
    public void addGraph(Node name, Graph graph) {
        throw new UnsupportedOperationException("Read only");
    }

    @Override
    public void removeGraph(Node name) {
        throw new UnsupportedOperationException("Read only");
    }

    @Override
    public PrefixMap prefixes() {
        return PrefixMapFactory.emptyPrefixMap();
    }

    @Override
    public boolean supportsTransactions() {
        return false;
    }

    @Override
    public boolean supportsTransactionAbort() {
        return false;
    }

    private <T> T reporting(Supplier<T> lookUp) {
        try {
            return lookUp.get();
        } catch (Refusal e) {
            onRefusal.accept(e);
            throw e;
        }
    }

    private static Node orAny(@Nullable Node term) {
        return Objects.requireNonNullElse(term, Node.ANY);
    }
}
