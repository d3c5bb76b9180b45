package io.sleepsync.testing;

import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** A document as a subscriber would keep it: a sorted list with one {@code field=value} for each value or element. */
public final class Facts {

    private Facts() {}

    public static List<String> of(JsonNode fields) {
        List<String> facts = new ArrayList<>();
        fields.forEachEntry((name, value) -> {
            Iterable<JsonNode> values = value.isArray() ? value : List.of(value);
            for (JsonNode each : values) {
                if (!each.isNull()) {
                    facts.add(name + "=" + each);
                }
            }
        });
        return facts.stream().sorted().toList();
    }

    public static List<String> apply(List<String> held, JsonNode deletes, JsonNode inserts) {
        List<String> facts = new ArrayList<>(held);
        of(deletes).forEach(facts::remove);
        facts.addAll(of(inserts));
        return facts.stream().sorted().toList();
    }
}
