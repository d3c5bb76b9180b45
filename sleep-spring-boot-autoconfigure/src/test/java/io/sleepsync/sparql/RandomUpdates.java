package io.sleepsync.sparql;

import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Update requests over so few terms that their operations often meet the same triples. */
final class RandomUpdates {

    private final Random random;
    private int labels;

    RandomUpdates(long seed) {
        this.random = new Random(seed);
    }

    String content() {
        return "PREFIX : <http://e/> INSERT DATA { " + some(12, " ", () -> inSomeGraph(triple(true))) + " }";
    }

    String request() {
        return "PREFIX : <http://e/> " + some(4, " ;\n", this::operation);
    }

    private String operation() {
        labels++;
        return switch (random.nextInt(12)) {
            case 0, 1, 2 -> "INSERT DATA { " + some(5, " ", () -> inSomeGraph(triple(true))) + " }";
            case 3 -> "DELETE DATA { " + some(6, " ", () -> inSomeGraph(triple(false))) + " }";
            case 4 -> "DELETE WHERE { " + some(2, " ", () -> inAnyGraph(pattern())) + " }";
            case 5, 6 -> templates() + " WHERE { " + inAnyGraph("?s ?p ?o .") + inAnyGraph(condition()) + " }";
            case 7 -> "WITH " + graph() + " " + templates() + " WHERE { ?s ?p ?o . " + condition() + " }";
            case 8 ->
                templates() + " USING " + graph() + pick("", " USING :g1", " USING NAMED :g2") + " WHERE { "
                        + inAnyGraph("?s ?p ?o .") + condition() + " }";
            case 9 -> pick("CLEAR", "DROP") + " SILENT " + pick("DEFAULT", "NAMED", "ALL", "GRAPH :g1", "GRAPH :g2");
            default -> pick("ADD", "COPY", "MOVE") + " SILENT " + target() + " TO " + target();
        };
    }

    private String templates() {
        String delete = "DELETE { " + some(2, " ", () -> inAnyGraph(pattern())) + " } ";
        String insert = "INSERT { "
                + some(2, " ", () -> inAnyGraph(pick(pattern(), pattern(), "?o :q ?s .", "?s :p [ :q ?x ] ."))) + " } ";
        return pick(delete, insert, delete + insert);
    }

    private String condition() {
        return pick(
                "",
                "?o :p ?x .",
                "OPTIONAL { ?s :q ?x }",
                "FILTER NOT EXISTS { ?s :p :a }",
                "FILTER isLiteral(?o)",
                "?s :p+ ?x .",
                "MINUS { ?s :q ?o }",
                "{ SELECT (COUNT(*) AS ?x) { ?a :p ?b } }");
    }

    private String pattern() {
        return pick("?s", "?s", ":a") + " " + pick("?p", ":p", ":q") + " " + pick("?o", "?o", "?x", object()) + " .";
    }

    private String triple(boolean blanks) {
        boolean blank = blanks && random.nextInt(8) == 0;
        String label = "_:b" + labels;
        return (blank ? pick(label, ":a") : pick(":a", ":b", ":c")) + " " + pick(":p", ":q") + " "
                + (blank ? pick(label, label + "x") : object()) + " .";
    }

    private String object() {
        return pick(":a", ":b", ":c", "1", "01", "'x'", "'x'@en", "'x'^^:type", "'a\\\\u0041\\n\\\" } é'");
    }

    private String inSomeGraph(String triples) {
        return random.nextInt(3) == 0 ? triples : "GRAPH " + graph() + " { " + triples + " }";
    }

    private String inAnyGraph(String triples) {
        return random.nextInt(4) == 0 && triples.endsWith(".") ? "GRAPH ?g { " + triples + " }" : inSomeGraph(triples);
    }

    private String target() {
        return pick("DEFAULT", graph(), graph());
    }

    private String graph() {
        return pick(":g1", ":g2");
    }

    private String some(int most, String separator, Supplier<String> part) {
        return Stream.generate(part).limit(1 + random.nextInt(most)).collect(Collectors.joining(separator));
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
