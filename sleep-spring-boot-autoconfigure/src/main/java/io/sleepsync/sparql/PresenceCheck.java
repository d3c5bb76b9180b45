package io.sleepsync.sparql;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.jena.graph.Node;
import org.apache.jena.sparql.core.Quad;
import org.apache.jena.sparql.engine.binding.Binding;

/** Asks the store which of many quads it has. Parsing the question is the store's main cost, so it is kept short. */
final class PresenceCheck {

    private static final int ROWS_PER_QUERY = 2500;
    private static final int MANY = 500;
    private static final List<String> VARIABLES = List.of("?g", "?s", "?p", "?o");

    private final Function<String, List<Binding>> select;

    PresenceCheck(Function<String, List<Binding>> select) {
        this.select = select;
    }

    Set<Quad> presentOf(List<Quad> quads) {
        if (quads.size() < MANY) {
            return matching(quads);
        }
        // A bulk load is mostly about new subjects, and asking for a subject rules out all its triples at once.
        List<Quad> subjects =
                quads.stream().map(PresenceCheck::subjectOf).distinct().toList();
        if (subjects.size() > quads.size() / 2) {
            return matching(quads);
        }
        Set<Quad> known = matching(subjects);
        return matching(
                quads.stream().filter(quad -> known.contains(subjectOf(quad))).toList());
    }

    /** Rows are told by number, since the store may spell their terms differently. */
    private static int index(Binding row) {
        return Integer.parseInt(row.get("i").getLiteralLexicalForm());
    }

    private Set<Quad> matching(List<Quad> patterns) {
        Set<Quad> matching = new HashSet<>();
        for (boolean inDefault : List.of(true, false)) {
            List<Quad> alike = patterns.stream()
                    .filter(pattern -> pattern.isDefaultGraph() == inDefault)
                    .toList();
            for (int from = 0; from < alike.size(); from += ROWS_PER_QUERY) {
                List<Quad> chunk = alike.subList(from, Math.min(alike.size(), from + ROWS_PER_QUERY));
                for (Binding row : select.apply(query(chunk))) {
                    matching.add(chunk.get(index(row)));
                }
            }
        }
        return matching;
    }

    /** A position in which all patterns agree is written once, and only the others get a column. */
    private static String query(List<Quad> patterns) {
        List<List<Node>> rows = patterns.stream().map(Terms::of).toList();
        List<Node> shared = new ArrayList<>(rows.get(0));
        int[] columns = IntStream.range(0, shared.size())
                .filter(column -> rows.stream().anyMatch(row -> !row.get(column).equals(shared.get(column))))
                .toArray();
        StringBuilder query = new StringBuilder("SELECT DISTINCT ?i { VALUES (?i");
        for (int column : columns) {
            query.append(' ').append(VARIABLES.get(column));
            shared.set(column, Node.ANY);
        }
        query.append(") {\n");
        for (int i = 0; i < rows.size(); i++) {
            query.append('(').append(i);
            for (int column : columns) {
                query.append(' ').append(Terms.text(rows.get(i).get(column)));
            }
            query.append(")\n");
        }
        Quad pattern = Quad.create(shared.get(0), shared.get(1), shared.get(2), shared.get(3));
        return query.append("} ").append(Terms.pattern(pattern)).append(" }").toString();
    }

    private static Quad subjectOf(Quad quad) {
        return Quad.create(quad.getGraph(), quad.getSubject(), Node.ANY, Node.ANY);
    }
}
