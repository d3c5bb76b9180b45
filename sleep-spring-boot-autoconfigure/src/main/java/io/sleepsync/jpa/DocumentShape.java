package io.sleepsync.jpa;

import io.sleepsync.DocumentMapper;
import java.util.function.Function;
import java.util.function.Predicate;
import org.hibernate.Hibernate;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** One of the four ways from an entity to its content. Each factory tells the tree of nodes what to load for it. */
interface DocumentShape {

    /** Null if the row is not in the feed. */
    byte @Nullable [] contentOf(Object entity);

    static DocumentShape entity(Node root, DocumentJson json) {
        use(root, attribute -> json.shows(attribute) && !(attribute.plural() != null && attribute.isInverse()));
        if (json.computesProperties(root.type)) {
            root.tree().forEach(node -> node.reachesAppCode = true);
        }
        return json::write;
    }

    static DocumentShape record(Node root, Class<?> record, DocumentJson json) {
        return mapped(RecordProjection.of(record, root), json);
    }

    static DocumentShape mapper(Node root, DocumentMapper<Object> mapper, DocumentJson json) {
        // Element collections are part of their entity, so nobody would think of declaring them.
        root.tree().toList().forEach(node -> use(node, attribute -> attribute.target() == null));
        root.tree().forEach(node -> node.reachesAppCode = true);
        return mapped(mapper::map, json);
    }

    /** The content is never stored: only its digest tells that the row has changed. */
    static DocumentShape idsOnly(Node root, SessionFactoryImplementor factory) {
        use(root, attribute -> !attribute.isInverse());
        return entity -> JsonMapper.shared()
                .writeValueAsBytes(
                        RowState.ofAll(factory.getMappingMetamodel().getEntityDescriptor(entity.getClass()), entity));
    }

    private static DocumentShape mapped(Function<Object, @Nullable Object> mapping, DocumentJson json) {
        return entity -> {
            Object document = mapping.apply(entity);
            return document == null ? null : json.write(Hibernate.unproxy(document));
        };
    }

    private static void use(Node node, Predicate<Attribute> wanted) {
        node.attributes.stream().filter(wanted).forEach(node::use);
    }
}
