package io.sleepsync.sparql;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.jena.atlas.iterator.Iter;
import org.apache.jena.graph.Node;
import org.apache.jena.query.Query;
import org.apache.jena.sparql.engine.binding.Binding;
import org.apache.jena.sparql.engine.binding.BindingFactory;
import org.apache.jena.sparql.modify.request.UpdateModify;
import org.apache.jena.sparql.syntax.Element;
import org.apache.jena.sparql.syntax.ElementGroup;
import org.apache.jena.sparql.syntax.ElementNamedGraph;

/** Finds the solutions of a WHERE clause: in the store where it can answer, else in this process. */
final class Solutions {

    private final StoredQuads stored;
    private final StagedQuads staged;

    Solutions(StoredQuads stored, StagedQuads staged) {
        this.stored = stored;
        this.staged = staged;
    }

    /** With {@code blanksStandAlone}, the caller will not compare the solutions' blank nodes with any others. */
    List<Binding> of(Operation operation, UpdateModify modify, boolean blanksStandAlone) {
        if (modify.getWherePattern() instanceof ElementGroup group && group.isEmpty()) {
            return List.of(BindingFactory.empty());
        }
        if (!staged.isUntouched() || readsEmptyWithGraph(modify)) {
            return evaluateHere(operation, modify);
        }
        List<Binding> theStores = stored.select(operation.base() + forStore(modify));
        if (blanksStandAlone || blanksIn(theStores).findAny().isEmpty()) {
            return theStores;
        }
        List<Binding> ours = evaluateHere(operation, modify);
        if (operation.source().repeatable()
                && Set.copyOf(ours).size() != Set.copyOf(theStores).size()) {
            throw Refusal.indescribable("The operation finds blank nodes, so the proxy must evaluate it too, but it"
                    + " finds other solutions than the store. Leave out what only the store knows, such as inferred"
                    + " triples and magic predicates.");
        }
        return ours;
    }

    private List<Binding> evaluateHere(Operation operation, UpdateModify modify) {
        return new LocalEvaluation(stored.budget(), staged)
                .solutions(operation, modify, select(modify, modify.getWherePattern()));
    }

    /** Stores disagree on this case: some find no solution at all, not even for a clause that needs no triple. */
    boolean readsEmptyWithGraph(UpdateModify modify) {
        return readsWithGraph(modify) && !staged.hasGraph(modify.getWithIRI());
    }

    static boolean hasUsing(UpdateModify modify) {
        return !modify.getUsing().isEmpty() || !modify.getUsingNamed().isEmpty();
    }

    static Stream<Node> blanksIn(List<Binding> solutions) {
        return solutions.stream()
                .flatMap(solution -> Iter.asStream(solution.vars()).map(solution::get))
                .filter(Node::isBlank);
    }

    private static boolean readsWithGraph(UpdateModify modify) {
        return modify.getWithIRI() != null && !hasUsing(modify);
    }

    private static Query forStore(UpdateModify modify) {
        Element where = modify.getWherePattern();
        Query query = select(
                modify, readsWithGraph(modify) ? group(new ElementNamedGraph(modify.getWithIRI(), where)) : where);
        modify.getUsing().forEach(graph -> query.addGraphURI(graph.getURI()));
        modify.getUsingNamed().forEach(graph -> query.addNamedGraphURI(graph.getURI()));
        return query;
    }

    private static Query select(UpdateModify modify, Element where) {
        Query query = new Query();
        query.setQuerySelectType();
        query.setQueryPattern(where);
        Stream.concat(modify.getDeleteQuads().stream(), modify.getInsertQuads().stream())
                .flatMap(quad -> Terms.of(quad).stream())
                .filter(Node::isVariable)
                .distinct()
                .forEach(query::addResultVar);
        if (query.getProject().isEmpty()) {
            // Only the number of solutions matters, but a SELECT must name a variable.
            query.addResultVar("sleep_unused");
        }
        return query;
    }

    static ElementGroup group(Element element) {
        ElementGroup group = new ElementGroup();
        group.addElement(element);
        return group;
    }
}
