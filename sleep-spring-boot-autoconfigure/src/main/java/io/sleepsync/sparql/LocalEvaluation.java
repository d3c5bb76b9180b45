package io.sleepsync.sparql;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.jena.datatypes.xsd.XSDDatatype;
import org.apache.jena.graph.Node;
import org.apache.jena.query.ARQ;
import org.apache.jena.query.Query;
import org.apache.jena.query.QueryCancelledException;
import org.apache.jena.query.QueryException;
import org.apache.jena.sparql.ARQConstants;
import org.apache.jena.sparql.algebra.Op;
import org.apache.jena.sparql.algebra.optimize.OptimizerStd;
import org.apache.jena.sparql.algebra.optimize.Rewrite;
import org.apache.jena.sparql.algebra.optimize.RewriteFactory;
import org.apache.jena.sparql.core.DatasetGraph;
import org.apache.jena.sparql.core.DynamicDatasets;
import org.apache.jena.sparql.engine.ExecutionContext;
import org.apache.jena.sparql.engine.QueryIterator;
import org.apache.jena.sparql.engine.binding.Binding;
import org.apache.jena.sparql.engine.iterator.QueryIterProcessBinding;
import org.apache.jena.sparql.engine.main.OpExecutor;
import org.apache.jena.sparql.engine.main.OpExecutorFactory;
import org.apache.jena.sparql.exec.QueryExec;
import org.apache.jena.sparql.function.FunctionFactory;
import org.apache.jena.sparql.function.FunctionRegistry;
import org.apache.jena.sparql.modify.request.UpdateModify;
import org.apache.jena.sparql.util.Context;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates one WHERE clause in this process, against the staged state. It runs standard SPARQL only: extensions could
 * mean something else to the store, and would let a client load classes or call other hosts from here.
 */
final class LocalEvaluation {

    /** What Fuseki takes for a missing BASE. Jena would take this process's working directory. */
    private static final String NO_BASE = "http://server/unset-base/";

    private final Budget budget;
    private final StagedQuads staged;
    private @Nullable Refusal refusal;

    LocalEvaluation(Budget budget, StagedQuads staged) {
        this.budget = budget;
        this.staged = staged;
    }

    List<Binding> solutions(Operation operation, UpdateModify modify, Query query) {
        if (operation.source().callsService()) {
            throw needsTheStore("SERVICE");
        }
        query.setBaseURI(NO_BASE);
        List<Binding> solutions;
        try (QueryExec execution = QueryExec.dataset(dataset(modify))
                .query(query)
                .set(ARQ.httpServiceAllowed, false)
                .set(ARQ.enablePropertyFunctions, false)
                .set(ARQ.propertyFunctions, false)
                .set(ARQConstants.registryFunctions, new CastsOnly())
                .set(ARQConstants.sysOpExecutorFactory, (OpExecutorFactory) CountingSteps::new)
                // Folding would run functions before they are bounded, and no transform reaches those of a top-N sort.
                .set(ARQ.optExprConstantFolding, false)
                .set(ARQ.optTopNSorting, false)
                .set(ARQConstants.sysOptimizerFactory, (RewriteFactory) this::boundingOptimizer)
                .timeout(budget.millisLeft(), TimeUnit.MILLISECONDS)
                .build()) {
            solutions = execution.select().stream().toList();
        } catch (QueryCancelledException e) {
            throw Objects.requireNonNullElseGet(refusal, Budget::outOfTime);
        } catch (QueryException e) {
            throw Refusal.badRequest("The WHERE clause cannot be evaluated: " + e.getMessage());
        }
        if (refusal != null) {
            throw refusal;
        }
        return solutions;
    }

    /** The bounds come last, since they hide the shapes that the optimizer looks for. */
    private Rewrite boundingOptimizer(Context context) {
        BoundedFunctions bounds = new BoundedFunctions(new FunctionBudget(budget, e -> refusal = e));
        return plan -> bounds.applyTo(new OptimizerStd(context).rewrite(plan));
    }

    private DatasetGraph dataset(UpdateModify modify) {
        Node with = Objects.requireNonNullElse(modify.getWithIRI(), Terms.DEFAULT_GRAPH);
        DatasetGraph dataset = new StagedDataset(staged, with, e -> refusal = e);
        return Solutions.hasUsing(modify)
                ? DynamicDatasets.dynamicDataset(modify.getUsing(), modify.getUsingNamed(), dataset, false)
                : dataset;
    }

    private static Refusal needsTheStore(String feature) {
        return Refusal.indescribable("Only the store can evaluate " + feature + ", and it cannot do so for an operation"
                + " that follows a write in the same request, writes stored blank nodes, or names an empty graph in"
                + " WITH. Send the operation in a request of its own.");
    }

    /** A sort, a group or a join holds the rows of the step below it, so no step may give too many. */
    private final class CountingSteps extends OpExecutor {

        CountingSteps(ExecutionContext context) {
            super(context);
        }

        @Override
        protected QueryIterator exec(Op step, QueryIterator input) {
            Budget.Tally rows = budget.tally();
            return new QueryIterProcessBinding(super.exec(step, input), execCxt) {
                @Override
                public Binding accept(Binding row) {
                    try {
                        rows.add(row);
                        return row;
                    } catch (Refusal e) {
                        refusal = e;
                        throw e;
                    }
                }
            };
        }
    }

    private final class CastsOnly extends FunctionRegistry {

        @Override
        public @Nullable FunctionFactory get(String iri) {
            if (iri.startsWith(XSDDatatype.XSD + "#")) {
                return FunctionRegistry.get().get(iri);
            }
            refusal = needsTheStore("the function <" + iri + ">");
            throw refusal;
        }
    }
}
