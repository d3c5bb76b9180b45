package io.sleepsync.jpa;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.jspecify.annotations.Nullable;

/** One entity in the tree of what a document is built from: the feed's own at the root, embedded ones below. */
final class Node {

    final EntityMappingType type;
    final IdCodec ids;
    final List<Attribute> attributes;

    /** The associations that lead here from the root. */
    final List<Attribute> route;

    /** The attributes that the document needs, each with the node of its targets if their content is needed too. */
    final Map<Attribute, @Nullable Node> used = new LinkedHashMap<>();

    /** Whether a mapper or a getter of the app reads these entities, and not only our own code. */
    boolean reachesAppCode;

    Node(EntityMappingType type, List<Attribute> route) {
        this.type = type;
        this.ids = IdCodec.of(type);
        this.attributes = Attribute.of(type);
        this.route = route;
    }

    String path() {
        return String.join(".", route.stream().map(Attribute::name).toList());
    }

    Class<?> javaType() {
        return type.getJavaType().getJavaTypeClass();
    }

    @Nullable
    Attribute attribute(String name) {
        return attributes.stream()
                .filter(attribute -> attribute.name().equals(name))
                .findFirst()
                .orElse(null);
    }

    /** The document lists the attribute's elements, or its targets' ids. A plain foreign key comes with the row. */
    void use(Attribute attribute) {
        if (attribute.plural() != null || attribute.needsJoin()) {
            used.putIfAbsent(attribute, null);
        }
    }

    Node embed(Attribute attribute, EntityMappingType target) {
        Node child = used.get(attribute);
        if (child == null) {
            List<Attribute> longer = new ArrayList<>(route);
            longer.add(attribute);
            child = new Node(target, longer);
            used.put(attribute, child);
        }
        return child;
    }

    /** Embeds every association along a dotted path. Returns false if the path is not made of associations. */
    boolean embed(String path) {
        for (Attribute attribute : attributes) {
            if (path.equals(attribute.name()) || path.startsWith(attribute.name() + ".")) {
                String rest =
                        path.substring(Math.min(path.length(), attribute.name().length() + 1));
                EntityMappingType target = attribute.target();
                if (target == null) {
                    use(attribute);
                    return rest.isEmpty();
                }
                Node child = embed(attribute, target);
                return rest.isEmpty() || child.embed(rest);
            }
        }
        return false;
    }

    /** This node and all below it. */
    Stream<Node> tree() {
        return Stream.concat(
                Stream.of(this),
                used.values().stream().flatMap(child -> child == null ? Stream.empty() : child.tree()));
    }
}
