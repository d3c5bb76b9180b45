package io.sleepsync.sparql;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.apache.jena.graph.Node;
import org.apache.jena.sparql.core.Quad;
import org.apache.jena.sparql.engine.binding.Binding;
import org.apache.jena.sparql.modify.TemplateLib;
import org.apache.jena.sparql.modify.request.UpdateBinaryOp;
import org.apache.jena.sparql.modify.request.UpdateCreate;
import org.apache.jena.sparql.modify.request.UpdateDataDelete;
import org.apache.jena.sparql.modify.request.UpdateDataInsert;
import org.apache.jena.sparql.modify.request.UpdateDeleteWhere;
import org.apache.jena.sparql.modify.request.UpdateDropClear;
import org.apache.jena.sparql.modify.request.UpdateModify;
import org.apache.jena.sparql.syntax.ElementGroup;
import org.apache.jena.sparql.syntax.ElementNamedGraph;
import org.apache.jena.sparql.syntax.ElementTriplesBlock;
import org.apache.jena.update.Update;
import org.jspecify.annotations.Nullable;

/**
 * Works out what one update request will do, without writing. Where it can, it rewrites an operation as the very
 * triples that it reports, so that the store does not evaluate {@code NOW()} or {@code UUID()} a second time.
 */
final class Planner {

    /** What to send to the store, in one request, and what that will do. */
    record Plan(String text, Differences potential, Differences effective) {}

    private final StoredQuads stored;
    private final StagedQuads staged;
    private final Solutions solutions;
    private final GraphOperations graphs;
    private final boolean onlyOperation;

    private Planner(StoredQuads stored, boolean onlyOperation) {
        this.stored = stored;
        this.staged = new StagedQuads(stored);
        this.solutions = new Solutions(stored, staged);
        this.graphs = new GraphOperations(stored, staged, onlyOperation);
        this.onlyOperation = onlyOperation;
    }

    static Plan plan(List<Operation> operations, StoredQuads stored) {
        Planner planner = new Planner(stored, operations.size() == 1);
        StringJoiner text = new StringJoiner(" ;\n").setEmptyValue(TripleStore.EMPTY_UPDATE);
        for (Operation operation : operations) {
            stored.budget().millisLeft();
            text.add(operation.source().declarations() + planner.stage(operation));
        }
        return new Plan(text.toString(), planner.staged.potential(), planner.staged.effective());
    }

    /** Returns what to send for the operation. */
    private String stage(Operation operation) {
        Update update = operation.update();
        if (update instanceof UpdateDataInsert insert) {
            return stageData(List.of(), legal(insert.getQuads().iterator()));
        } else if (update instanceof UpdateDataDelete delete) {
            return stageData(legal(delete.getQuads().iterator()), List.of());
        } else if (update instanceof UpdateDeleteWhere delete) {
            return stageModify(operation, asModify(delete), true);
        } else if (update instanceof UpdateModify modify) {
            return stageModify(operation, modify, false);
        } else if (update instanceof UpdateDropClear clear) {
            graphs.clear(clear.getTarget());
            return operation.source().text();
        } else if (update instanceof UpdateBinaryOp transfer) {
            return graphs.transfer(transfer) ? operation.source().text() : TripleStore.EMPTY_UPDATE;
        } else if (update instanceof UpdateCreate) {
            return operation.source().text();
        }
        throw Refusal.indescribable("LOAD makes the store fetch triples that this proxy never sees, so subscribers"
                + " could not be told of them. Send the triples with INSERT DATA.");
    }

    private String stageModify(Operation operation, UpdateModify modify, boolean deletesItsMatches) {
        List<Binding> found = solutions.of(operation, modify, deletesItsMatches && onlyOperation);
        Set<Quad> deletes = instantiate(modify.getDeleteQuads(), modify.getWithIRI(), found);
        Set<Quad> inserts = instantiate(modify.getInsertQuads(), modify.getWithIRI(), found);
        if (deletesItsMatches && staged.isUntouched()) {
            stored.notePresent(deletes);
        }
        Set<Node> foundBlanks = Solutions.blanksIn(found).collect(Collectors.toSet());
        if (canSpellOut(deletes, foundBlanks) && canSpellOut(inserts, foundBlanks)) {
            return stageData(deletes, inserts);
        }
        // The store has to find such triples itself, and must be sure to find the ones that we did.
        if (!operation.source().repeatable() || operation.source().callsService()) {
            throw Refusal.indescribable("The operation writes blank nodes that it finds, so the store must evaluate it"
                    + " again, but it also uses NOW, RAND, UUID, STRUUID, LIMIT, OFFSET, REDUCED, SAMPLE, GROUP_CONCAT"
                    + " or SERVICE, which may then give other values. Put constants in their place.");
        }
        if (solutions.readsEmptyWithGraph(modify)) {
            throw Refusal.indescribable("The operation writes blank nodes that it finds, and its WITH graph is empty,"
                    + " which stores treat differently. Use GRAPH in place of WITH.");
        }
        staged.delete(deletes);
        staged.insert(inserts);
        return operation.source().text();
    }

    private String stageData(Collection<Quad> deletes, Collection<Quad> inserts) {
        staged.delete(deletes);
        staged.insert(inserts);
        List<String> parts = new ArrayList<>();
        if (!deletes.isEmpty()) {
            parts.add("DELETE DATA " + Terms.data(deletes));
        }
        if (!inserts.isEmpty() || deletes.isEmpty()) {
            parts.add("INSERT DATA " + Terms.data(inserts));
        }
        return String.join(" ;\n", parts);
    }

    private Set<Quad> instantiate(List<Quad> template, @Nullable Node with, List<Binding> found) {
        return legal(TemplateLib.calcQuads(TemplateLib.remapDefaultGraph(template, with), found.iterator()));
    }

    /** SPARQL leaves out what is no RDF, such as a triple with a literal for its subject. */
    private Set<Quad> legal(Iterator<Quad> quads) {
        Set<Quad> legal = new LinkedHashSet<>();
        Budget.Tally tally = stored.budget().tally();
        quads.forEachRemaining(given -> {
            Quad quad = given.isDefaultGraph() ? Quad.create(Terms.DEFAULT_GRAPH, given.asTriple()) : given;
            if (quad.isLegalAsData() && legal.add(quad)) {
                tally.add(Terms.of(quad));
            } else {
                stored.budget().millisLeft();
            }
        });
        return legal;
    }

    /** A blank node in DATA is always a new one. */
    private static boolean canSpellOut(Set<Quad> quads, Set<Node> foundBlanks) {
        return quads.stream()
                .allMatch(quad -> Terms.isWritable(quad)
                        && !foundBlanks.contains(quad.getSubject())
                        && !foundBlanks.contains(quad.getObject()));
    }

    private static UpdateModify asModify(UpdateDeleteWhere delete) {
        UpdateModify modify = new UpdateModify();
        ElementGroup where = new ElementGroup();
        ElementTriplesBlock block = new ElementTriplesBlock();
        Node graph = null;
        for (Quad quad : delete.getQuads()) {
            if (!quad.getGraph().equals(graph)) {
                graph = quad.getGraph();
                block = new ElementTriplesBlock();
                where.addElement(quad.isDefaultGraph() ? block : new ElementNamedGraph(graph, Solutions.group(block)));
            }
            block.addTriple(quad.asTriple());
            modify.getDeleteAcc().addQuad(quad);
        }
        modify.setElement(where);
        return modify;
    }
}
