package io.sleepsync.sparql;

import java.util.function.Consumer;
import org.apache.jena.query.QueryCancelledException;
import org.apache.jena.sparql.expr.NodeValue;

/** What the functions of one WHERE clause may use up. It stops them by the one exception that a FILTER lets through. */
final class FunctionBudget {

    /** Arithmetic takes far more than linear time, and each squaring doubles the digits. */
    private static final int MAX_DIGITS = 10_000;

    private final Budget budget;
    private final Consumer<Refusal> onRefusal;
    private long characters;

    FunctionBudget(Budget budget, Consumer<Refusal> onRefusal) {
        this.budget = budget;
        this.onRefusal = onRefusal;
    }

    /** Counts a value that a function is given, but for its first {@code free} characters. */
    void read(NodeValue value, int free) {
        long length = Terms.length(value.asNode());
        if (length > MAX_DIGITS && value.isNumber()) {
            throw tooLarge("a number of more than " + MAX_DIGITS + " digits. Use smaller ones.");
        }
        spend(Math.max(0, length - free));
    }

    void spend(long more) {
        characters += more;
        if (characters > budget.maxCharacters()) {
            throw tooLarge("more than " + budget.maxCharacters() + " characters. Send the operation in a request of its"
                    + " own, or raise sleep.sparql.max-triples.");
        }
        checkTime();
    }

    void checkTime() {
        try {
            budget.millisLeft();
        } catch (Refusal e) {
            throw stop(e);
        }
    }

    private QueryCancelledException tooLarge(String what) {
        return stop(new Refusal(
                413, "too_large", "The functions of the WHERE clause work on " + what + " Nothing was written."));
    }

    private QueryCancelledException stop(Refusal refusal) {
        onRefusal.accept(refusal);
        return new QueryCancelledException();
    }
}
