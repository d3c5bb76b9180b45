package io.sleepsync.sparql;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.jena.graph.Node;
import org.apache.jena.sparql.core.Quad;

/**
 * Some stores keep a number or date by value, and so take 01 for the 1 that they hold. An update that deletes one
 * spelling and inserts the other changes nothing there, but would look like a bare delete.
 */
final class StoredSpellings {

    /** A triple with the value of its object in place of the spelling. */
    private record ByValue(Quad property, Object value) {

        static ByValue of(Quad quad) {
            return new ByValue(
                    Quad.create(quad.getGraph(), quad.getSubject(), quad.getPredicate(), Node.ANY),
                    quad.getObject().getIndexingValue());
        }
    }

    private StoredSpellings() {}

    /** Gives the spellings of one stored triple a single outcome, that of the last write. */
    static Map<Quad, Boolean> merge(Map<Quad, Boolean> outcome, StoredQuads stored) {
        if (!outcome.containsValue(false)) {
            return outcome;
        }
        Map<ByValue, Integer> spellings = new HashMap<>();
        outcome.keySet().stream()
                .filter(StoredSpellings::hasValue)
                .forEach(quad -> spellings.merge(ByValue.of(quad), 1, Integer::sum));
        Map<Quad, Boolean> merged = new LinkedHashMap<>();
        outcome.forEach((quad, there) -> {
            boolean doubtful = hasValue(quad) && spellings.getOrDefault(ByValue.of(quad), 0) > 1;
            merged.put(doubtful ? asStored(quad, stored) : quad, there);
        });
        return merged;
    }

    private static Quad asStored(Quad quad, StoredQuads stored) {
        ByValue wanted = ByValue.of(quad);
        List<Quad> values = stored.read(wanted.property());
        if (values.contains(quad) || !stored.present(List.of(quad)).contains(quad)) {
            return quad;
        }
        return values.stream()
                .filter(value -> ByValue.of(value).equals(wanted))
                .findFirst()
                .orElse(quad);
    }

    private static boolean hasValue(Quad quad) {
        return Terms.isTyped(quad.getObject()) && !Terms.hasBlank(quad);
    }
}
