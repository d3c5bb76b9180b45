package io.sleepsync.sparql;

import java.util.List;
import java.util.Objects;
import org.apache.jena.sparql.algebra.Op;
import org.apache.jena.sparql.algebra.TransformCopy;
import org.apache.jena.sparql.algebra.Transformer;
import org.apache.jena.sparql.algebra.op.OpGroup;
import org.apache.jena.sparql.expr.E_Regex;
import org.apache.jena.sparql.expr.E_StrReplace;
import org.apache.jena.sparql.expr.Expr;
import org.apache.jena.sparql.expr.ExprAggregator;
import org.apache.jena.sparql.expr.ExprFunction1;
import org.apache.jena.sparql.expr.ExprFunction2;
import org.apache.jena.sparql.expr.ExprFunction3;
import org.apache.jena.sparql.expr.ExprFunctionN;
import org.apache.jena.sparql.expr.ExprList;
import org.apache.jena.sparql.expr.ExprTransformCopy;
import org.apache.jena.sparql.expr.NodeValue;
import org.apache.jena.sparql.expr.aggregate.AggGroupConcat;
import org.apache.jena.sparql.expr.aggregate.AggGroupConcatDistinct;
import org.apache.jena.sparql.expr.aggregate.Aggregator;

/**
 * Has every function of a plan pay for its arguments before it runs, since Jena checks its time limit only between
 * rows. No result is much longer than its arguments, but for those of REPLACE and GROUP_CONCAT, which pay more.
 */
final class BoundedFunctions extends ExprTransformCopy {

    /** Many functions may read the ordinary values of as many rows as are allowed. */
    private static final int FREE_CHARACTERS = 100;

    private final FunctionBudget budget;

    BoundedFunctions(FunctionBudget budget) {
        this.budget = budget;
    }

    Op applyTo(Op plan) {
        TransformCopy groups = new TransformCopy() {
            @Override
            public Op transform(OpGroup group, Op input) {
                List<ExprAggregator> aggregates = group.getAggregators().stream()
                        .map(each -> new ExprAggregator(each.getVar(), bounded(each.getAggregator())))
                        .toList();
                return OpGroup.create(input, group.getGroupVars(), aggregates);
            }
        };
        return Transformer.transform(groups, this, plan);
    }

    @Override
    public Expr transform(ExprFunction1 function, Expr argument) {
        return function.copy(paid(argument));
    }

    @Override
    public Expr transform(ExprFunction2 function, Expr first, Expr second) {
        return function.copy(paid(first), paid(second));
    }

    @Override
    public Expr transform(ExprFunction3 function, Expr first, Expr second, Expr third) {
        return function.copy(paid(first), paid(second), paid(third));
    }

    @Override
    public Expr transform(ExprFunctionN function, ExprList arguments) {
        ExprList paid = new ExprList();
        arguments.forEach(argument -> paid.add(paid(argument)));
        return function instanceof E_Regex || function instanceof E_StrReplace
                ? new RehearsedMatch(function, paid, budget)
                : function.copy(paid);
    }

    private Aggregator bounded(Aggregator aggregate) {
        String separator;
        if (aggregate instanceof AggGroupConcat all) {
            separator = all.getSeparator();
        } else if (aggregate instanceof AggGroupConcatDistinct distinct) {
            separator = distinct.getSeparator();
        } else {
            return aggregate;
        }
        int extra = Objects.requireNonNullElse(separator, " ").length();
        return aggregate.copy(new ExprList(new Paid(aggregate.getExprList().get(0), -extra)));
    }

    private Expr paid(Expr argument) {
        return new Paid(argument, FREE_CHARACTERS);
    }

    private final class Paid extends ExprFunction1 {

        private final int free;

        Paid(Expr value, int free) {
            super(value, "paid");
            this.free = free;
        }

        @Override
        public NodeValue eval(NodeValue value) {
            budget.read(value, free);
            return value;
        }

        @Override
        public Expr copy(Expr value) {
            return new Paid(value, free);
        }
    }
}
