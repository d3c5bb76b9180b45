package io.sleepsync.sparql;

import java.util.List;
import org.apache.jena.graph.Node;
import org.apache.jena.sparql.core.Quad;
import org.apache.jena.sparql.modify.request.Target;
import org.apache.jena.sparql.modify.request.UpdateAdd;
import org.apache.jena.sparql.modify.request.UpdateBinaryOp;
import org.apache.jena.sparql.modify.request.UpdateMove;

/** Stages the operations on whole graphs. The store gets them as written. */
final class GraphOperations {

    private final StoredQuads stored;
    private final StagedQuads staged;
    private final boolean onlyOperation;

    GraphOperations(StoredQuads stored, StagedQuads staged, boolean onlyOperation) {
        this.stored = stored;
        this.staged = staged;
        this.onlyOperation = onlyOperation;
    }

    /** CLEAR and DROP. */
    void clear(Target target) {
        if (target.isAll()) {
            staged.delete(content(Target.DEFAULT));
            staged.delete(content(Target.NAMED));
        } else {
            // Blank nodes that are read once need no identity, which spares reading all that the store has.
            staged.delete(onlyOperation ? stored.read(pattern(target)) : content(target));
        }
    }

    /**
     * ADD, COPY and MOVE.
     *
     * @return false if the operation is to be left out
     */
    boolean transfer(UpdateBinaryOp operation) {
        if (operation.getSrc().equals(operation.getDest())) {
            return true;
        }
        List<Quad> source = content(operation.getSrc());
        if (source.isEmpty() && operation.getSrc().isOneNamedGraph()) {
            // Some stores would fail here and others empty the destination, so the store is not asked.
            if (operation.isSilent()) {
                return false;
            }
            throw Refusal.badRequest("The source graph <" + operation.getSrc().getGraph()
                    + "> is empty or absent. Add SILENT to skip the operation in that case.");
        }
        if (!(operation instanceof UpdateAdd)) {
            staged.delete(content(operation.getDest()));
        }
        Node destination = pattern(operation.getDest()).getGraph();
        staged.insert(source.stream()
                .map(quad -> Quad.create(destination, quad.asTriple()))
                .toList());
        if (operation instanceof UpdateMove) {
            staged.delete(source);
        }
        return true;
    }

    private List<Quad> content(Target target) {
        return staged.find(pattern(target));
    }

    private static Quad pattern(Target target) {
        if (target.isOneNamedGraph()) {
            return StoredQuads.everythingIn(target.getGraph());
        }
        return StoredQuads.everythingIn(target.isDefault() ? Terms.DEFAULT_GRAPH : Node.ANY);
    }
}
