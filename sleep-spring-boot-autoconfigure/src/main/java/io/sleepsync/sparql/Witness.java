package io.sleepsync.sparql;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.jena.graph.Node;
import org.apache.jena.sparql.core.Quad;

/**
 * Writes a query that has a solution only once an update has been applied. A store applies a request whole or not at
 * all, so one changed triple tells whether it took an update whose answer we missed.
 */
final class Witness {

    /** For an update that leaves no trace: telling subscribers of it is the lesser mistake. */
    private static final String ALWAYS = "SELECT (1 AS ?applied) {}";

    private Witness() {}

    static String of(Differences effective, StoredQuads before) {
        return nameable(effective.inserts().stream())
                .map(quad -> countDiffers(Terms.pattern(quad), "0"))
                .or(() -> nameable(effective.deletes().stream()).map(quad -> countDiffers(Terms.pattern(quad), "1")))
                .or(() -> growingOrShrinkingShape(effective).map(shape -> {
                    Node count = before.select(count(shape)).get(0).get("n");
                    return countDiffers(shape, Terms.text(count));
                }))
                .orElse(ALWAYS);
    }

    private static Optional<Quad> nameable(Stream<Quad> quads) {
        return quads.filter(quad -> !Terms.hasBlank(quad) && Terms.isWritable(quad))
                .findFirst();
    }

    /** Triples with blank nodes cannot be asked for, but those that look alike can be counted. */
    private static Optional<String> growingOrShrinkingShape(Differences effective) {
        Map<String, Integer> growth = new LinkedHashMap<>();
        effective.inserts().stream().filter(Terms::isWritable).forEach(q -> growth.merge(shape(q), 1, Integer::sum));
        effective.deletes().stream().filter(Terms::isWritable).forEach(q -> growth.merge(shape(q), -1, Integer::sum));
        return growth.entrySet().stream()
                .filter(shape -> shape.getValue() != 0)
                .map(Map.Entry::getKey)
                .findFirst();
    }

    private static String shape(Quad quad) {
        boolean subject = quad.getSubject().isBlank();
        boolean object = quad.getObject().isBlank();
        Quad pattern = Quad.create(
                quad.getGraph(),
                subject ? Node.ANY : quad.getSubject(),
                quad.getPredicate(),
                object ? Node.ANY : quad.getObject());
        return Terms.pattern(pattern) + (subject ? " FILTER isBlank(?s)" : "") + (object ? " FILTER isBlank(?o)" : "");
    }

    private static String countDiffers(String pattern, String countBefore) {
        return "SELECT ?n { { " + count(pattern) + " } FILTER (?n != " + countBefore + ") }";
    }

    private static String count(String pattern) {
        return "SELECT (COUNT(*) AS ?n) { " + pattern + " }";
    }
}
