package io.sleepsync.sparql;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.jena.atlas.iterator.Iter;
import org.apache.jena.graph.Node;
import org.apache.jena.sparql.core.DatasetGraph;
import org.apache.jena.sparql.core.DatasetGraphFactory;
import org.apache.jena.sparql.core.Quad;

/** The store as it will be after the operations planned so far. None of them has been sent. */
final class StagedQuads {

    private final StoredQuads stored;
    private final Budget.Tally writes;
    private final Set<Quad> inserts = new LinkedHashSet<>();
    private final Set<Quad> deletes = new LinkedHashSet<>();

    /** Whether each written quad is there in the end, in the order of their last writes. */
    private final Map<Quad, Boolean> outcome = new LinkedHashMap<>();

    private final Map<Node, Integer> deletesPerGraph = new HashMap<>();

    /** Filled only when somebody looks, which most requests never do. */
    private final DatasetGraph indexedInserts = DatasetGraphFactory.create();

    private final List<Quad> unindexed = new ArrayList<>();

    StagedQuads(StoredQuads stored) {
        this.stored = stored;
        this.writes = stored.budget().tally();
    }

    void delete(Collection<Quad> quads) {
        for (Quad quad : quads) {
            if (deletes.add(quad)) {
                deletesPerGraph.merge(quad.getGraph(), 1, Integer::sum);
            }
            write(quad, false);
        }
    }

    void insert(Collection<Quad> quads) {
        inserts.addAll(quads);
        quads.forEach(quad -> write(quad, true));
    }

    boolean isUntouched() {
        return outcome.isEmpty();
    }

    List<Quad> find(Quad pattern) {
        return Stream.concat(
                        stored.find(pattern).filter(quad -> !outcome.containsKey(quad)),
                        StoredQuads.findIn(index(), pattern))
                .toList();
    }

    /** Empty graphs count as absent, since many stores do not keep them. */
    boolean hasGraph(Node graph) {
        if (index().containsGraph(graph)) {
            return true;
        }
        int deleted = deletesPerGraph.getOrDefault(graph, 0);
        return graph.isURI()
                && (stored.hasMoreThan(graph, deleted)
                        || (deleted > 0
                                && !find(StoredQuads.everythingIn(graph)).isEmpty()));
    }

    List<Node> graphNames() {
        return Stream.concat(stored.graphNames().stream(), Iter.asStream(index().listGraphNodes()))
                .distinct()
                .filter(graph -> !deletesPerGraph.containsKey(graph) || hasGraph(graph))
                .toList();
    }

    Differences potential() {
        return new Differences(inserts, deletes);
    }

    Differences effective() {
        Map<Quad, Boolean> net = StoredSpellings.merge(outcome, stored);
        Set<Quad> present = stored.present(net.keySet());
        Differences effective = new Differences(new ArrayList<>(), new ArrayList<>());
        net.forEach((quad, there) -> {
            if (there != present.contains(quad)) {
                (there ? effective.inserts() : effective.deletes()).add(quad);
            }
        });
        return effective;
    }

    private void write(Quad quad, boolean there) {
        writes.add(Terms.of(quad));
        outcome.remove(quad);
        outcome.put(quad, there);
        unindexed.add(quad);
    }

    private DatasetGraph index() {
        for (Quad quad : unindexed) {
            if (outcome.getOrDefault(quad, false)) {
                indexedInserts.add(quad);
            } else {
                indexedInserts.delete(quad);
            }
        }
        unindexed.clear();
        return indexedInserts;
    }
}
