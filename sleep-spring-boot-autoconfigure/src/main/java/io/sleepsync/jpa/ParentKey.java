package io.sleepsync.jpa;

import io.sleepsync.capture.Recording;
import io.sleepsync.store.Feed;
import io.sleepsync.store.Key.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.hibernate.metamodel.mapping.AttributeMapping;
import org.hibernate.metamodel.mapping.EntityIdentifierMapping;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.metamodel.mapping.ForeignKeyDescriptor;
import org.hibernate.metamodel.mapping.ModelPart;
import org.hibernate.metamodel.mapping.SelectableMapping;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.property.access.internal.PropertyAccessStrategyBackRefImpl;
import org.jspecify.annotations.Nullable;

/**
 * Names a child's old and new parent from the child's own state. It goes by the attribute that writes the foreign key,
 * which need not be the one that {@code mappedBy} names: that one may be read-only, and unset in a new child.
 *
 * @param position the attribute's place in the child's state; negative if no attribute holds the parent
 * @param writes whether the attribute writes the key, so that its null means "no parent"
 * @param toId whether the key refers to the parent's id
 */
record ParentKey(Feed feed, Node parent, int position, boolean writes, boolean toId) {

    /** Null if a write of the child leaves the key alone, because the parent's collection writes it. */
    static @Nullable ParentKey of(Feed feed, Node parent, Attribute attribute, EntityPersister child) {
        ForeignKeyDescriptor key = attribute.foreignKey();
        boolean toId = key.getTargetPart() instanceof EntityIdentifierMapping;
        for (AttributeMapping own : columnAttributes(child)) {
            boolean backReference =
                    own.getPropertyAccess().getPropertyAccessStrategy() instanceof PropertyAccessStrategyBackRefImpl;
            if (!backReference && has(own, key, column -> column.isInsertable() || column.isUpdateable())) {
                return new ParentKey(feed, parent, own.getStateArrayPosition(), true, toId);
            }
        }
        if (!attribute.isInverse() && !has(child.getIdentifierMapping(), key, column -> true)) {
            return null;
        }
        int mappedBy = Arrays.asList(child.getPropertyNames()).indexOf(attribute.mappedBy());
        return new ParentKey(feed, parent, mappedBy, false, toId);
    }

    /** Whether the entity has an attribute, even a read-only one, on the key's column. */
    static boolean isMappedIn(EntityMappingType type, ForeignKeyDescriptor key) {
        return columnAttributes(type).stream().anyMatch(attribute -> has(attribute, key, column -> true));
    }

    void record(Recording keys, Write write) {
        boolean rowWritten = write.after() != null || write.kind() == Kind.DELETE;
        if (position < 0 || (rowWritten && write.kind() != Kind.INSERT && write.before() == null)) {
            keys.unknownRows(feed);
            return;
        }
        for (Object[] state : Arrays.asList(write.before(), write.after())) {
            if (state != null && (state[position] != null || !writes)) {
                Object id = parentId(state[position]);
                if (id == null) {
                    keys.unknownRows(feed);
                } else {
                    keys.reached(feed, parent.path(), parent.ids.format(id));
                }
            }
        }
    }

    private @Nullable Object parentId(@Nullable Object value) {
        if (value != null && parent.javaType().isInstance(value)) {
            return Entities.idOf(parent.type, value);
        }
        Class<?> idType = parent.type.getIdentifierMapping().getJavaType().getJavaTypeClass();
        return toId && idType.isInstance(value) ? value : null;
    }

    private static List<AttributeMapping> columnAttributes(EntityMappingType type) {
        List<AttributeMapping> attributes = new ArrayList<>();
        type.getAttributeMappings().forEach(attributes::add);
        attributes.removeIf(AttributeMapping::isPluralAttributeMapping);
        return attributes;
    }

    private static boolean has(ModelPart part, ForeignKeyDescriptor key, Predicate<SelectableMapping> wanted) {
        String name = key.getKeyPart().getSelectable(0).getSelectionExpression();
        List<SelectableMapping> columns = new ArrayList<>();
        part.forEachSelectable((index, column) -> columns.add(column));
        return columns.stream()
                .filter(wanted)
                .anyMatch(column -> key.getKeyTable().equals(column.getContainingTableExpression())
                        && name.equalsIgnoreCase(column.getSelectionExpression()));
    }
}
