package io.sleepsync.jpa;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.hibernate.Hibernate;
import org.hibernate.metamodel.mapping.AttributeMapping;
import org.hibernate.metamodel.mapping.BasicValuedModelPart;
import org.hibernate.metamodel.mapping.CompositeIdentifierMapping;
import org.hibernate.metamodel.mapping.DiscriminatedAssociationModelPart;
import org.hibernate.metamodel.mapping.EmbeddableValuedModelPart;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.metamodel.mapping.EntityValuedModelPart;
import org.hibernate.metamodel.mapping.ForeignKeyDescriptor;
import org.hibernate.metamodel.mapping.JdbcMapping;
import org.hibernate.metamodel.mapping.ManagedMappingType;
import org.hibernate.metamodel.mapping.ModelPart;
import org.hibernate.metamodel.mapping.PluralAttributeMapping;
import org.hibernate.metamodel.mapping.internal.ToOneAttributeMapping;
import org.hibernate.type.descriptor.java.JavaType;
import org.jspecify.annotations.Nullable;

/** An entity's own persistent state as plain texts, lists and maps, whatever its getters and Jackson would make of it. */
final class RowState {

    private RowState() {}

    static List<@Nullable Object> ofAll(ManagedMappingType type, Object holder) {
        List<@Nullable Object> values = new ArrayList<>();
        type.forEachAttributeMapping(attribute -> {
            if (isOwn(attribute)) {
                values.add(of(attribute, attribute.getValue(holder)));
            }
        });
        return values;
    }

    /** An order of elements that depends on their values alone: the natural one where there is one. */
    @SuppressWarnings("unchecked")
    static Comparator<Object> order(ModelPart element) {
        if (element instanceof EntityValuedModelPart entity) {
            return Comparator.comparing(
                    target -> Entities.idOf(entity.getEntityMappingType(), target),
                    order(entity.getEntityMappingType().getIdentifierMapping()));
        }
        if (element instanceof BasicValuedModelPart
                && Comparable.class.isAssignableFrom(element.getJavaType().getJavaTypeClass())) {
            return (first, second) -> ((Comparable<Object>) first).compareTo(second);
        }
        return Comparator.comparing(value -> String.valueOf(of(element, value)));
    }

    private static boolean isOwn(AttributeMapping attribute) {
        if (attribute instanceof PluralAttributeMapping plural) {
            return !plural.getCollectionDescriptor().isInverse();
        }
        return !(attribute instanceof ToOneAttributeMapping toOne
                && toOne.getSideNature() == ForeignKeyDescriptor.Nature.TARGET);
    }

    @SuppressWarnings("unchecked")
    private static @Nullable Object of(ModelPart part, @Nullable Object value) {
        if (value == null) {
            return null;
        }
        if (part instanceof PluralAttributeMapping plural) {
            return ofCollection(plural, value);
        }
        if (part instanceof EntityValuedModelPart entity) {
            return of(
                    entity.getEntityMappingType().getIdentifierMapping(),
                    Entities.idOf(entity.getEntityMappingType(), value));
        }
        if (part instanceof DiscriminatedAssociationModelPart any) {
            EntityMappingType target = any.findContainingEntityMapping()
                    .getEntityPersister()
                    .getFactory()
                    .getMappingMetamodel()
                    .getEntityDescriptor(Hibernate.getClass(value));
            return List.of(target.getEntityName(), IdCodec.of(target).format(Entities.idOf(target, value)));
        }
        if (part instanceof CompositeIdentifierMapping id) {
            return ofAll(id.getMappedIdEmbeddableTypeDescriptor(), value);
        }
        if (part instanceof EmbeddableValuedModelPart embedded) {
            return embedded.isVirtual() ? null : ofAll(embedded.getEmbeddableTypeDescriptor(), value);
        }
        if (part instanceof BasicValuedModelPart basic) {
            JdbcMapping column = basic.getJdbcMapping();
            Object stored = column.convertToRelationalValue(value);
            return stored == null ? null : ((JavaType<Object>) column.getJdbcJavaType()).toString(stored);
        }
        return null;
    }

    private static Object ofCollection(PluralAttributeMapping plural, Object value) {
        if (value instanceof Map<?, ?> map) {
            Map<String, @Nullable Object> entries = new TreeMap<>();
            map.forEach((key, element) -> entries.put(
                    String.valueOf(of(plural.getIndexDescriptor(), key)), of(plural.getElementDescriptor(), element)));
            return entries;
        }
        List<@Nullable Object> elements = new ArrayList<>();
        Attribute.elements(value).forEach(element -> elements.add(of(plural.getElementDescriptor(), element)));
        return elements;
    }
}
