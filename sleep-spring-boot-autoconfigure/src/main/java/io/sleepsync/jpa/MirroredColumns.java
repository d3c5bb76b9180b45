package io.sleepsync.jpa;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.metamodel.mapping.AttributeMapping;
import org.hibernate.metamodel.mapping.BasicValuedModelPart;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.metamodel.mapping.JdbcMapping;
import org.hibernate.metamodel.mapping.SelectableMapping;
import org.hibernate.metamodel.mapping.internal.ToOneAttributeMapping;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.type.descriptor.java.JavaType;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Columns that an entity maps twice, as an association {@code owner} and a read-only {@code ownerId} do. A document
 * often has only the attribute that Hibernate does not write.
 */
final class MirroredColumns {

    private record Mapped(Attribute attribute, SelectableMapping column) {

        boolean isWritten() {
            return column.isInsertable() || column.isUpdateable();
        }

        boolean sharesColumnWith(Mapped other) {
            return column.getContainingTableExpression().equals(other.column.getContainingTableExpression())
                    && column.getSelectionExpression().equalsIgnoreCase(other.column.getSelectionExpression());
        }
    }

    private record Pair(
            Mapped written, @Nullable DocumentField writtenField, Mapped mirror, DocumentField mirrorField) {

        boolean onlyMirrorIsIn(JsonNode document) {
            return mirrorField.isIn(document) && (writtenField == null || !writtenField.isIn(document));
        }
    }

    private final List<Pair> pairs = new ArrayList<>();

    MirroredColumns(EntityPersister type, DocumentBinder binder) {
        List<Mapped> all = new ArrayList<>();
        type.forEachAttributeMapping(mapping -> {
            Attribute attribute = new Attribute(type, List.of(mapping));
            if (isOneColumn(attribute)) {
                all.add(new Mapped(attribute, mapping.getSelectable(0)));
            }
        });
        for (Mapped mirror : all) {
            DocumentField field = mirror.isWritten() ? null : DocumentField.of(mirror.attribute(), binder);
            if (field != null) {
                all.stream()
                        .filter(other -> other.isWritten() && other.sharesColumnWith(mirror))
                        .forEach(written -> pairs.add(
                                new Pair(written, DocumentField.of(written.attribute(), binder), mirror, field)));
            }
        }
    }

    private static boolean isOneColumn(Attribute attribute) {
        return attribute.mapping() instanceof ToOneAttributeMapping toOne
                ? !attribute.isInverse()
                        && toOne.getEntityMappingType().getIdentifierMapping() instanceof BasicValuedModelPart
                : attribute.mapping() instanceof BasicValuedModelPart;
    }

    /** Whether a mirror can give the attribute its value. */
    boolean fills(Attribute attribute) {
        return pairs.stream().anyMatch(pair -> pair.written().attribute().mapping() == attribute.mapping());
    }

    /** Whether a mirror in the document gives the attribute its value. */
    boolean fills(Attribute attribute, Supplier<JsonNode> document) {
        return pairs.stream()
                .anyMatch(pair -> pair.written().attribute().mapping() == attribute.mapping()
                        && pair.mirrorField().isIn(document.get()));
    }

    /** Sets the written attributes that the document lacks from the mirrors that it has. */
    void fill(Object entity, Supplier<JsonNode> document, SharedSessionContractImplementor session) {
        for (Pair pair : pairs) {
            if (pair.onlyMirrorIsIn(document.get())) {
                AttributeMapping mirror = pair.mirror().attribute().mapping();
                AttributeMapping written = pair.written().attribute().mapping();
                mirror.decompose(
                        mirror.getValue(entity),
                        (index, value, column) -> {
                            // A mirror's setter may have set the other attribute instead.
                            if (value != null) {
                                written.setValue(entity, convert(value, pair, session));
                            }
                        },
                        session);
            }
        }
    }

    /** What the written attribute is when its mirror gives JDBC this value. */
    @SuppressWarnings("unchecked")
    private static Object convert(Object value, Pair pair, SharedSessionContractImplementor session) {
        JdbcMapping type = pair.written().column().getJdbcMapping();
        var mirrorType =
                (JavaType<Object>) pair.mirror().column().getJdbcMapping().getJdbcJavaType();
        Object own = type.convertToDomainValue(
                value instanceof Enum<?>
                        ? mirrorType.unwrap(value, type.getJdbcJavaType().getJavaTypeClass(), session)
                        : type.getJdbcJavaType().wrap(value, session));
        EntityMappingType target = pair.written().attribute().target();
        return target == null ? own : Entities.withIdOnly(target, own);
    }
}
