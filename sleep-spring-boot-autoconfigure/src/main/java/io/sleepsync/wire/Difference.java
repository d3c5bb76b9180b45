package io.sleepsync.wire;

import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a write added to a document and what it took away: field by field, and a collection element by element. As with
 * triples, a null or an empty collection is no value at all. The nodes are shared with the documents, not copied.
 */
record Difference(ObjectNode inserts, ObjectNode deletes) {

    /** What really changed. */
    static Difference effective(ObjectNode before, ObjectNode after) {
        return new Difference(minus(after, before), minus(before, after));
    }

    /** What the write asked for. */
    static Difference potential(ObjectNode before, ObjectNode after) {
        return new Difference(all(after), minus(before, after));
    }

    /** Leads to {@code after} whether or not the receiver has {@code before}. */
    static Difference replacement(ObjectNode before, ObjectNode after) {
        return new Difference(all(after), all(before));
    }

    boolean isEmpty() {
        return inserts.isEmpty() && deletes.isEmpty();
    }

    private static ObjectNode all(ObjectNode document) {
        return minus(document, document.objectNode());
    }

    private static ObjectNode minus(ObjectNode document, ObjectNode other) {
        ObjectNode rest = document.objectNode();
        for (Map.Entry<String, JsonNode> field : document.properties()) {
            JsonNode value = field.getValue();
            JsonNode otherValue = other.path(field.getKey());
            if (value instanceof ArrayNode elements) {
                ArrayNode left = otherValue instanceof ArrayNode others ? minus(elements, others) : elements;
                if (!left.isEmpty()) {
                    rest.set(field.getKey(), left);
                }
            } else if (!value.isNull() && !value.equals(otherValue)) {
                rest.set(field.getKey(), value);
            }
        }
        return rest;
    }

    /** Equal elements are counted, so that a list which holds one twice can be rebuilt. */
    private static ArrayNode minus(ArrayNode elements, ArrayNode others) {
        Map<JsonNode, Integer> unmatched = new HashMap<>();
        others.forEach(element -> unmatched.merge(element, 1, Integer::sum));
        ArrayNode rest = elements.arrayNode();
        for (JsonNode element : elements) {
            if (unmatched.merge(element, -1, Integer::sum) < 0) {
                rest.add(element);
            }
        }
        return rest;
    }
}
