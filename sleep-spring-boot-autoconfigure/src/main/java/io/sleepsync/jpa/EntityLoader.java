package io.sleepsync.jpa;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.hibernate.Hibernate;
import org.hibernate.Session;
import org.hibernate.graph.GraphSemantic;
import org.hibernate.graph.RootGraph;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.metamodel.mapping.PluralAttributeMapping;

/** Loads entities with what their documents need and nothing else, in one query for each attribute of the tree. */
final class EntityLoader {

    private final Session session;

    EntityLoader(Session session) {
        this.session = session;
    }

    List<Object> load(Node root, List<Object> ids) {
        List<Object> entities = rows(root, ids);
        fill(root, entities);
        return entities;
    }

    /** The entities alone, without what their documents embed. */
    List<Object> rows(Node root, List<Object> ids) {
        return query(
                root.type,
                joins("e", root.attributes, root.type),
                ids,
                root.attributes.stream().anyMatch(Attribute::isEager));
    }

    private void fill(Node node, List<Object> entities) {
        node.used.forEach((attribute, child) -> {
            List<Object> owners = entities.stream().filter(attribute::appliesTo).toList();
            PluralAttributeMapping plural = attribute.plural();
            if (plural != null) {
                fetchCollection(attribute, owners);
                owners.forEach(owner -> CollectionOrder.impose(attribute, plural, owner));
            }
            if (child != null) {
                List<Object> targets = new ArrayList<>();
                owners.forEach(owner -> targets.addAll(Attribute.elements(attribute.get(owner))));
                List<Object> unloaded = targets.stream()
                        .filter(target -> target != null && !Hibernate.isInitialized(target))
                        .map(target -> Entities.idOf(child.type, target))
                        .distinct()
                        .toList();
                query(child.type, joins("e", child.attributes, child.type), unloaded, true);
                fill(child, unproxied(targets));
            }
        });
        if (node.reachesAppCode) {
            Proxies.replace(node, entities);
        }
    }

    private void fetchCollection(Attribute attribute, List<Object> owners) {
        EntityMappingType target = attribute.target();
        String joins = " left join fetch e." + attribute.name() + " x"
                + (target == null ? "" : joins("x", Attribute.of(target), target));
        List<Object> ids = owners.stream()
                .filter(owner -> !Hibernate.isInitialized(attribute.get(owner)))
                .map(owner -> Entities.idOf(attribute.owner(), owner))
                .toList();
        query(attribute.owner(), joins, ids, true);
    }

    private List<Object> query(EntityMappingType type, String joins, List<Object> ids, boolean suppressEager) {
        return unproxied(EntityQueries.byIds(
                session, "select e" + EntityQueries.from(type) + joins, "e", type, ids, query -> {
                    // An empty fetch graph keeps EAGER associations unloaded. It also keeps Hibernate from caching the
                    // plan.
                    if (suppressEager) {
                        @SuppressWarnings("unchecked")
                        RootGraph<Object> nothing = (RootGraph<Object>)
                                session.createEntityGraph(type.getJavaType().getJavaTypeClass());
                        query.setEntityGraph(nothing, GraphSemantic.FETCH);
                    }
                }));
    }

    private static String joins(String alias, List<Attribute> attributes, EntityMappingType type) {
        StringBuilder joins = new StringBuilder();
        for (Attribute attribute : attributes) {
            if (attribute.needsJoin() && attribute.owner().equals(type)) {
                joins.append(" left join fetch ").append(alias).append('.').append(attribute.name());
            }
        }
        return joins.toString();
    }

    private static List<Object> unproxied(List<Object> entities) {
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>(entities.size()));
        List<Object> plain = new ArrayList<>(entities.size());
        for (Object entity : entities) {
            Object real = Hibernate.unproxy(entity);
            if (real != null && seen.add(real)) {
                plain.add(real);
            }
        }
        return plain;
    }
}
