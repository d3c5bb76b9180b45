package io.sleepsync.sparql;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.jena.graph.Node;
import org.apache.jena.sparql.core.DatasetGraph;
import org.apache.jena.sparql.core.DatasetGraphFactory;
import org.apache.jena.sparql.core.Quad;
import org.apache.jena.sparql.engine.binding.Binding;
import org.jspecify.annotations.Nullable;

/**
 * The store's content before one update, read as needed. Our turn keeps it from changing meanwhile.
 *
 * <p>A blank node cannot be named in a query, and has its identity only within one answer. So when a look-up meets
 * one, all quads with blank nodes are read in a single query, and looked up in memory from then on.
 */
final class StoredQuads {

    private static final String WITH_BLANKS =
            "SELECT * { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } FILTER (isBlank(?s) || isBlank(?o)) }";

    private final TripleStore store;
    private final Budget budget;
    private final Budget.Tally rowsKept;
    private final Map<String, List<Binding>> answers = new HashMap<>();
    private final Set<Quad> knownPresent = new HashSet<>();
    private @Nullable DatasetGraph withBlanks;

    StoredQuads(TripleStore store, Budget budget) {
        this.store = store;
        this.budget = budget;
        this.rowsKept = budget.tally();
    }

    Budget budget() {
        return budget;
    }

    /** Runs a SELECT that has no LIMIT of its own. */
    List<Binding> select(String query) {
        return select(query, budget.tally());
    }

    /** A pattern's graph may be {@link Node#ANY}, for all named graphs. */
    Stream<Quad> find(Quad pattern) {
        if (Terms.hasBlank(pattern)) {
            return findWithBlanks(pattern);
        }
        if (pattern.getSubject().isLiteral()
                || !isIriOrAny(pattern.getPredicate())
                || !isIriOrAny(pattern.getGraph())) {
            return Stream.empty();
        }
        List<Quad> found = read(pattern);
        if (withBlanks == null && found.stream().anyMatch(Terms::hasBlank)) {
            loadBlanks();
        }
        return Stream.concat(found.stream().filter(quad -> !Terms.hasBlank(quad)), findWithBlanks(pattern));
    }

    /** As {@link #find}, but with blank nodes that match no others. */
    List<Quad> read(Quad pattern) {
        List<Quad> found = lookUp("SELECT * { " + Terms.pattern(pattern) + " }").stream()
                .map(row -> quad(pattern, row))
                .toList();
        knownPresent.addAll(found);
        return found;
    }

    void notePresent(Collection<Quad> quads) {
        knownPresent.addAll(quads);
    }

    /** Returns a set that has, of the given quads, exactly those that the store has. */
    Set<Quad> present(Collection<Quad> quads) {
        List<Quad> unknown = new ArrayList<>();
        for (Quad quad : quads) {
            if (!Terms.hasBlank(quad) && !knownPresent.contains(quad)) {
                unknown.add(quad);
            }
        }
        knownPresent.addAll(new PresenceCheck(this::select).presentOf(unknown));
        return knownPresent;
    }

    List<Node> graphNames() {
        return lookUp("SELECT ?g { GRAPH ?g {} }").stream()
                .map(row -> row.get("g"))
                .toList();
    }

    boolean hasMoreThan(Node graph, int triples) {
        String all = Terms.pattern(everythingIn(graph));
        return !lookUp("SELECT * { SELECT ?p { " + all + " } OFFSET " + triples + " LIMIT 1 }")
                .isEmpty();
    }

    static Quad everythingIn(Node graph) {
        return Quad.create(graph, Node.ANY, Node.ANY, Node.ANY);
    }

    static Stream<Quad> findIn(DatasetGraph dataset, Quad pattern) {
        return dataset.stream(pattern.getGraph(), pattern.getSubject(), pattern.getPredicate(), pattern.getObject())
                .filter(quad -> quad.isDefaultGraph() == pattern.isDefaultGraph());
    }

    private List<Binding> lookUp(String query) {
        return answers.computeIfAbsent(query, text -> select(text, rowsKept));
    }

    private List<Binding> select(String query, Budget.Tally tally) {
        budget.millisLeft();
        return store.select(query + " LIMIT " + (budget.maxTriples() + 1L), tally::add);
    }

    /** Until the store's blank nodes are loaded, any that is asked for was made by this update. */
    private Stream<Quad> findWithBlanks(Quad pattern) {
        return withBlanks == null ? Stream.empty() : findIn(withBlanks, pattern);
    }

    private void loadBlanks() {
        DatasetGraph loaded = DatasetGraphFactory.create();
        for (Binding row : select(WITH_BLANKS)) {
            Quad quad = quad(everythingIn(Terms.DEFAULT_GRAPH), row);
            loaded.add(quad);
            knownPresent.add(quad);
        }
        withBlanks = loaded;
    }

    private static boolean isIriOrAny(Node term) {
        return term.isURI() || Node.ANY.equals(term);
    }

    private static Quad quad(Quad pattern, Binding row) {
        return Quad.create(
                Objects.requireNonNullElse(row.get("g"), pattern.getGraph()),
                Objects.requireNonNullElse(row.get("s"), pattern.getSubject()),
                Objects.requireNonNullElse(row.get("p"), pattern.getPredicate()),
                Objects.requireNonNullElse(row.get("o"), pattern.getObject()));
    }
}
