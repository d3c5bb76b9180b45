package io.sleepsync.jpa;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.hibernate.Hibernate;

/** Finds out which associations a getter or mapper loads beyond those declared, by what is loaded afterwards. */
final class UndeclaredReads {

    private static final int MAX_DEPTH = 4;

    private record Unloaded(String path, Attribute attribute, Object value) {}

    private final List<Unloaded> unloaded = new ArrayList<>();

    /** Notes what is not loaded yet. */
    UndeclaredReads(Node root, List<Object> entities) {
        entities.forEach(entity -> note(root, entity));
    }

    private void note(Node node, Object entity) {
        for (Attribute attribute : node.attributes) {
            Object value = attribute.target() != null && attribute.appliesTo(entity) ? attribute.get(entity) : null;
            Node child = node.used.get(attribute);
            if (value != null && !Hibernate.isInitialized(value)) {
                unloaded.add(new Unloaded(
                        node.route.isEmpty() ? attribute.name() : node.path() + "." + attribute.name(),
                        attribute,
                        value));
            } else if (child != null) {
                Attribute.elements(value).stream()
                        .filter(Objects::nonNull)
                        .forEach(target -> note(child, Hibernate.unproxy(target)));
            }
        }
    }

    /** The paths that have been loaded since. */
    Set<String> paths(List<Object> roots) {
        Set<String> paths = new TreeSet<>();
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        seen.addAll(roots);
        unloaded.forEach(read -> follow(read.path(), read.attribute(), read.value(), paths, seen, 1));
        return paths;
    }

    private static void follow(
            String path, Attribute attribute, Object value, Set<String> paths, Set<Object> seen, int depth) {
        var target = attribute.target();
        if (target == null || depth > MAX_DEPTH || !Hibernate.isInitialized(value)) {
            return;
        }
        if (depth == 1) {
            paths.add(path);
        }
        List<Attribute> further = Attribute.of(target);
        for (Object element : Attribute.elements(value)) {
            Object entity = Hibernate.unproxy(element);
            if (entity == null || !seen.add(entity)) {
                continue;
            }
            paths.add(path);
            for (Attribute next : further) {
                // Only lazy collections tell a read from an eager load.
                Object inner = next.plural() != null && next.appliesTo(entity) ? next.get(entity) : null;
                if (inner != null) {
                    follow(path + "." + next.name(), next, inner, paths, seen, depth + 1);
                }
            }
        }
    }
}
