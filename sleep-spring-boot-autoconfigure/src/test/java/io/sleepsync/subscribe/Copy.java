package io.sleepsync.subscribe;

import io.sleepsync.subscribe.Receiver.Hook;
import io.sleepsync.subscribe.Receiver.Post;
import io.sleepsync.testing.Facts;
import io.sleepsync.testing.TestApp;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The dogs by id, as a subscriber rebuilds them and as the table holds them. */
final class Copy {

    private Copy() {}

    /** Uses inserts and deletes alone, never the documents. */
    static Map<String, List<String>> rebuiltBy(Hook hook) {
        Map<String, List<String>> dogs = new HashMap<>();
        Set<String> seen = new HashSet<>();
        for (Post post : hook.accepted) {
            if (!seen.add(post.id())) {
                continue;
            }
            if (post.startsOver()) {
                dogs.clear();
            }
            for (JsonNode change : post.json().path("changes")) {
                String id = change.path("id").asString();
                dogs.put(
                        id,
                        Facts.apply(dogs.getOrDefault(id, List.of()), change.path("deletes"), change.path("inserts")));
            }
        }
        dogs.values().removeIf(List::isEmpty);
        return dogs;
    }

    static Map<String, List<String>> inTable(TestApp app) {
        Map<String, List<String>> dogs = new HashMap<>();
        app.tx(em -> em.createQuery("from Dog", Dog.class).getResultList().forEach(dog -> {
            Dog.View view = new Dog.View(dog.name, dog.age, Set.copyOf(dog.tags));
            dogs.put(Long.toString(dog.id), Facts.of(JsonMapper.shared().valueToTree(view)));
        }));
        return dogs;
    }
}
