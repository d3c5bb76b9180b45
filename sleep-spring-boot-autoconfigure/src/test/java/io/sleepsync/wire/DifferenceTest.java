package io.sleepsync.wire;

import static io.sleepsync.wire.Difference.ArrayKind.LISTS;
import static org.assertj.core.api.Assertions.assertThat;

import io.sleepsync.testing.Facts;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

class DifferenceTest {

    @Test
    void comparesFieldsWholeAndCollectionsByElement() {
        ObjectNode before = json("{'name':'Rex','age':3,'toy':'ball','tags':['a','b','b'],'home':{'x':1,'y':1}}");
        ObjectNode after = json("{'name':'Rex','age':4,'toy':null,'tags':['c','b','a'],'home':{'x':1,'y':2}}");
        ObjectNode deletes = json("{'age':3,'toy':'ball','tags':['b'],'home':{'x':1,'y':1}}");

        assertThat(Difference.effective(before, after, LISTS))
                .isEqualTo(new Difference(json("{'age':4,'tags':['c'],'home':{'x':1,'y':2}}"), deletes));
        assertThat(Difference.potential(before, after, LISTS))
                .isEqualTo(new Difference(
                        json("{'name':'Rex','age':4,'tags':['c','b','a'],'home':{'x':1,'y':2}}"), deletes));
    }

    @Test
    void numbersThatADoubleWouldConfuseDiffer() {
        Difference difference = Difference.effective(json("{'n':0.1}"), json("{'n':0.10000000000000000001}"), LISTS);

        assertThat(difference.inserts()).hasToString("{\"n\":0.10000000000000000001}");
    }

    @Test
    void effectiveIsASubsetOfPotentialAndRebuildsTheDocument() {
        Random random = new Random(7);
        for (int run = 0; run < 3000; run++) {
            ObjectNode before = document(random);
            ObjectNode after = document(random);
            Difference effective = Difference.effective(before, after, LISTS);
            Difference potential = Difference.potential(before, after, LISTS);
            Difference replacement = Difference.replacement(before, after);

            assertThat(Facts.of(effective.inserts())).isSubsetOf(Facts.of(potential.inserts()));
            assertThat(effective.deletes()).isEqualTo(potential.deletes());
            assertThat(effective.isEmpty()).isEqualTo(valuesOf(before).equals(valuesOf(after)));
            assertThat(Facts.apply(Facts.of(before), effective.deletes(), effective.inserts()))
                    .isEqualTo(Facts.of(after));
            for (List<String> held : List.of(Facts.of(before), List.<String>of())) {
                assertThat(Facts.apply(held, replacement.deletes(), replacement.inserts()))
                        .isEqualTo(Facts.of(after));
            }
        }
    }

    @Test
    void withBlanksEveryChangeOfADocumentShows() {
        Random random = new Random(8);
        for (int run = 0; run < 3000; run++) {
            ObjectNode before = document(random);
            ObjectNode after = document(random);
            Difference effective = Difference.effective(before, after, LISTS);

            effective.addBlanks(before, after);

            assertThat(effective.isEmpty()).isEqualTo(before.equals(after));
        }
    }

    private static ObjectNode valuesOf(ObjectNode document) {
        return document.deepCopy().removeIf(value -> value.isNull() || (value.isArray() && value.isEmpty()));
    }

    private static ObjectNode document(Random random) {
        ObjectNode document = json("{}");
        for (String field : List.of("a", "b", "c")) {
            switch (random.nextInt(5)) {
                case 0 -> document.putNull(field);
                case 1 -> document.put(field, "v" + random.nextInt(2));
                case 2 -> document.putObject(field).put("x", random.nextInt(2));
                case 3 -> {
                    ArrayNode elements = document.putArray(field);
                    random.ints(random.nextInt(5), 0, 3).forEach(elements::add);
                }
                default -> document.remove(field);
            }
        }
        return document;
    }

    private static ObjectNode json(String text) {
        return (ObjectNode) DeltaBodies.JSON.readTree(text.replace('\'', '"'));
    }
}
