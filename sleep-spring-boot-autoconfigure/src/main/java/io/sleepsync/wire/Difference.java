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

    /** What the arrays of a document are to its receiver. */
    enum ArrayKind {
        /** Equal elements are counted, and a list that has only been reordered is replaced whole. */
        LISTS,
        /** A triple holds or does not, so neither order nor repeats count. */
        SETS
    }

    /** What really changed. */
    static Difference effective(ObjectNode before, ObjectNode after, ArrayKind arrays) {
        return new Difference(minus(after, before, arrays), minus(before, after, arrays));
    }

    /** What the write asked for. */
    static Difference potential(ObjectNode before, ObjectNode after, ArrayKind arrays) {
        return new Difference(all(after), minus(before, after, arrays));
    }

    /** Leads to {@code after} whether or not the receiver has {@code before}. */
    static Difference replacement(ObjectNode before, ObjectNode after) {
        return new Difference(all(after), all(before));
    }

    /** Adds the fields that only went between absent, null and empty, which no value or element would show. */
    void addBlanks(ObjectNode before, ObjectNode after) {
        addBlanks(inserts, after, before);
        addBlanks(deletes, before, after);
    }

    boolean isEmpty() {
        return inserts.isEmpty() && deletes.isEmpty();
    }

    private static void addBlanks(ObjectNode to, ObjectNode document, ObjectNode other) {
        document.forEachEntry((name, value) -> {
            if (isBlank(value) && isBlank(other.path(name)) && !value.equals(other.path(name))) {
                to.set(name, value);
            }
        });
    }

    private static boolean isBlank(JsonNode value) {
        return value.isMissingNode() || value.isNull() || (value.isArray() && value.isEmpty());
    }

    private static ObjectNode all(ObjectNode document) {
        return minus(document, document.objectNode(), ArrayKind.LISTS);
    }

    private static ObjectNode minus(ObjectNode document, ObjectNode other, ArrayKind arrays) {
        ObjectNode rest = document.objectNode();
        for (Map.Entry<String, JsonNode> field : document.properties()) {
            JsonNode value = field.getValue();
            JsonNode otherValue = other.path(field.getKey());
            if (value instanceof ArrayNode elements) {
                ArrayNode left = otherValue instanceof ArrayNode others ? minus(elements, others, arrays) : elements;
                if (!left.isEmpty()) {
                    rest.set(field.getKey(), left);
                }
            } else if (!value.isNull() && !value.equals(otherValue)) {
                rest.set(field.getKey(), value);
            }
        }
        return rest;
    }

    private static ArrayNode minus(ArrayNode elements, ArrayNode others, ArrayKind arrays) {
        Map<JsonNode, Integer> unmatched = new HashMap<>();
        others.forEach(element -> unmatched.merge(element, 1, Integer::sum));
        ArrayNode rest = elements.arrayNode();
        for (JsonNode element : elements) {
            if (arrays == ArrayKind.SETS
                    ? !unmatched.containsKey(element)
                    : unmatched.merge(element, -1, Integer::sum) < 0) {
                rest.add(element);
            }
        }
        boolean reordered = rest.isEmpty() && elements.size() == others.size() && !elements.equals(others);
        return reordered && arrays == ArrayKind.LISTS ? elements : rest;
    }
}
