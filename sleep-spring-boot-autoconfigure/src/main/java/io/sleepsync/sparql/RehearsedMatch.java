package io.sleepsync.sparql;

import java.util.List;
import java.util.regex.Matcher;
import org.apache.jena.sparql.expr.E_StrReplace;
import org.apache.jena.sparql.expr.Expr;
import org.apache.jena.sparql.expr.ExprFunctionN;
import org.apache.jena.sparql.expr.ExprList;
import org.apache.jena.sparql.expr.NodeValue;
import org.apache.jena.sparql.expr.RegexEngine;

/** REGEX or REPLACE. Nothing can stop Jena's own, so it runs only once the same search has ended within the budget. */
final class RehearsedMatch extends ExprFunctionN {

    private final ExprFunctionN function;
    private final FunctionBudget budget;

    RehearsedMatch(ExprFunctionN function, ExprList arguments, FunctionBudget budget) {
        super(function.getFunctionSymbol().getSymbol(), arguments);
        this.function = function;
        this.budget = budget;
    }

    @Override
    public NodeValue eval(List<NodeValue> arguments) {
        // Jena refuses anything else before it searches.
        if (arguments.stream().allMatch(NodeValue::isLiteral)) {
            rehearse(arguments.stream()
                    .map(argument -> argument.asNode().getLiteralLexicalForm())
                    .toList());
        }
        return function.eval(arguments);
    }

    @Override
    public Expr copy(ExprList arguments) {
        return new RehearsedMatch(function, arguments, budget);
    }

    private void rehearse(List<String> arguments) {
        boolean replaces = function instanceof E_StrReplace;
        int flagsAt = replaces ? 3 : 2;
        String flags = arguments.size() > flagsAt ? arguments.get(flagsAt) : "";
        Matcher matcher = RegexEngine.makePattern(getFunctionSymbol().getSymbol(), arguments.get(1), flags)
                .matcher(new TimedText(arguments.get(0)));
        if (!replaces) {
            matcher.find();
            return;
        }
        String replacement = arguments.get(2);
        long references = replacement.chars().filter(c -> c == '$').count();
        while (matcher.find()) {
            int longestGroup = 0;
            for (int group = 0; group <= matcher.groupCount(); group++) {
                longestGroup = Math.max(longestGroup, matcher.end(group) - matcher.start(group));
            }
            budget.spend(replacement.length() + references * longestGroup);
        }
    }

    /** Reading the text is the only call that a search makes to its caller. */
    private final class TimedText implements CharSequence {

        private static final int READS_PER_CHECK = 4096;

        private final String text;
        private int reads;

        TimedText(String text) {
            this.text = text;
        }

        @Override
        public char charAt(int index) {
            if (++reads % READS_PER_CHECK == 0) {
                budget.checkTime();
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
