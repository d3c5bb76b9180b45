package io.sleepsync.jpa;

import io.sleepsync.follow.Document;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.hibernate.metamodel.mapping.EntityMappingType;

/** Finds the documents whose to-one associations name rows that are neither in their table nor among the documents. */
final class Orphans {

    private Orphans() {}

    /** Groups them by the associations at fault, and gives each a reason. */
    static Collection<Map<Document, String>> among(
            Map<Document, Object> entities, EntityMappingType type, CopySession session) {
        Map<Document, Map<String, String>> missing = new LinkedHashMap<>();
        Attribute.of(type).forEach(attribute -> {
            EntityMappingType target = attribute.plural() != null ? null : ReferenceCycles.targetOf(attribute);
            if (target == null) {
                return;
            }
            Map<Document, Object> wanted = new HashMap<>();
            entities.forEach((document, entity) -> {
                Object reference = attribute.appliesTo(entity) ? attribute.get(entity) : null;
                if (reference != null) {
                    wanted.put(document, Entities.idOf(target, reference));
                }
            });
            IdCodec ids = IdCodec.of(target);
            Set<String> present = present(target, ids, wanted.values(), session);
            if (target.equals(type.getRootEntityDescriptor())) {
                entities.keySet().forEach(document -> present.add(document.id()));
            }
            wanted.forEach((document, id) -> {
                if (!present.contains(ids.format(id))) {
                    missing.computeIfAbsent(document, key -> new TreeMap<>()).put(attribute.name(), ids.format(id));
                }
            });
        });
        Map<Set<String>, Map<Document, String>> groups = new HashMap<>();
        missing.forEach((document, references) -> groups.computeIfAbsent(references.keySet(), key -> new HashMap<>())
                .put(document, "It refers to rows that have not arrived: " + references));
        return groups.values();
    }

    private static Set<String> present(
            EntityMappingType target, IdCodec ids, Collection<Object> wanted, CopySession session) {
        Set<String> present = new HashSet<>();
        List<Object> distinct = new ArrayList<>(new HashSet<>(wanted));
        for (Object row : session.load(target, distinct)) {
            if (row != null) {
                present.add(ids.format(Entities.idOf(target, row)));
            }
        }
        return present;
    }
}
