package io.sleepsync.jpa;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hibernate.engine.FetchTiming;
import org.hibernate.metamodel.mapping.AttributeMapping;
import org.hibernate.metamodel.mapping.EmbeddableMappingType;
import org.hibernate.metamodel.mapping.EmbeddableValuedModelPart;
import org.hibernate.metamodel.mapping.EntityAssociationMapping;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.metamodel.mapping.EntityValuedModelPart;
import org.hibernate.metamodel.mapping.ForeignKeyDescriptor;
import org.hibernate.metamodel.mapping.PluralAttributeMapping;
import org.hibernate.metamodel.mapping.internal.ToOneAttributeMapping;
import org.hibernate.persister.collection.CollectionPersister;
import org.jspecify.annotations.Nullable;

/**
 * An attribute of an entity, perhaps inside embeddables.
 *
 * @param owner the entity type, perhaps a subclass, that has it
 * @param steps the embeddables on the way to it, and then the attribute itself
 */
record Attribute(EntityMappingType owner, List<AttributeMapping> steps) {

    /** All associations and collections of the type and its subclasses. */
    static List<Attribute> of(EntityMappingType type) {
        List<Attribute> found = new ArrayList<>();
        type.forEachAttributeMapping(mapping -> new Attribute(type, List.of(mapping)).collect(found));
        for (EntityMappingType subtype : type.getSubMappingTypes()) {
            subtype.visitDeclaredAttributeMappings(mapping -> new Attribute(subtype, List.of(mapping)).collect(found));
        }
        return found;
    }

    private void collect(List<Attribute> found) {
        AttributeMapping mapping = mapping();
        if (mapping instanceof PluralAttributeMapping || mapping instanceof EntityAssociationMapping) {
            found.add(this);
        } else if (mapping instanceof EmbeddableValuedModelPart embedded && !embedded.isVirtual()) {
            embedded.getEmbeddableTypeDescriptor()
                    .forEachAttributeMapping(inner -> then(inner).collect(found));
        }
    }

    /** An attribute of this one's embeddable. */
    Attribute then(AttributeMapping inner) {
        return new Attribute(
                owner, Stream.concat(steps.stream(), Stream.of(inner)).toList());
    }

    AttributeMapping mapping() {
        return steps.get(steps.size() - 1);
    }

    String name() {
        return steps.stream().map(AttributeMapping::getAttributeName).collect(Collectors.joining("."));
    }

    @Nullable
    PluralAttributeMapping plural() {
        return mapping() instanceof PluralAttributeMapping plural ? plural : null;
    }

    /** The entity type at the other end; null for an element collection. */
    @Nullable
    EntityMappingType target() {
        Object end = mapping() instanceof PluralAttributeMapping plural ? plural.getElementDescriptor() : mapping();
        return end instanceof EntityValuedModelPart entity ? entity.getEntityMappingType() : null;
    }

    ForeignKeyDescriptor foreignKey() {
        return mapping() instanceof PluralAttributeMapping plural
                ? plural.getKeyDescriptor()
                : ((EntityAssociationMapping) mapping()).getForeignKeyDescriptor();
    }

    boolean is(CollectionPersister collection) {
        return mapping() instanceof PluralAttributeMapping plural
                && plural.getCollectionDescriptor().getRole().equals(collection.getRole());
    }

    /** Whether it is written by the other side. */
    boolean isInverse() {
        return mapping() instanceof PluralAttributeMapping plural
                ? plural.getCollectionDescriptor().isInverse()
                : mapping() instanceof ToOneAttributeMapping toOne
                        && toOne.getSideNature() == ForeignKeyDescriptor.Nature.TARGET;
    }

    /** Whether the foreign key is in the other entity's table. */
    boolean isKeyedByTarget() {
        return mapping() instanceof PluralAttributeMapping plural
                ? plural.getCollectionDescriptor().isOneToMany()
                : isInverse();
    }

    /** The target's attribute that points back; null if there is none. */
    @Nullable
    String mappedBy() {
        if (!isInverse()) {
            return null;
        }
        return mapping() instanceof PluralAttributeMapping plural
                ? plural.getCollectionDescriptor().getMappedByProperty()
                : ((ToOneAttributeMapping) mapping()).getReferencedPropertyName();
    }

    /** Whether a target can vanish from it while its row and the link stay. */
    boolean hidesTargets() {
        EntityMappingType target = target();
        return target != null
                && (target.getSoftDeleteMapping() != null
                        || target.hasWhereRestrictions()
                        || (mapping() instanceof PluralAttributeMapping plural && plural.hasWhereRestrictions())
                        || (mapping() instanceof ToOneAttributeMapping toOne && toOne.hasNotFoundAction()));
    }

    /** A to-one for which Hibernate makes no proxy, but one query per row unless it is joined. */
    boolean needsJoin() {
        return mapping() instanceof ToOneAttributeMapping toOne
                && (isInverse() || hidesTargets() || !toOne.isReferenceToPrimaryKey());
    }

    boolean isEager() {
        return mapping().getMappedFetchOptions().getTiming() == FetchTiming.IMMEDIATE;
    }

    boolean appliesTo(Object entity) {
        return owner.getJavaType().getJavaTypeClass().isInstance(entity);
    }

    @Nullable
    Object get(Object entity) {
        Object holder = holder(entity);
        return holder == null ? null : mapping().getValue(holder);
    }

    /** The entity or embeddable that has the attribute as its own. */
    @Nullable
    Object holder(Object entity) {
        Object holder = entity;
        for (int i = 0; i < steps.size() - 1 && holder != null; i++) {
            holder = steps.get(i).getValue(holder);
        }
        return holder;
    }

    /** Its value among those of its entity's attributes. */
    @Nullable
    Object in(@Nullable Object[] state) {
        Object value = state[steps.get(0).getStateArrayPosition()];
        for (int i = 1; i < steps.size() && value != null; i++) {
            value = steps.get(i).getValue(value);
        }
        return value;
    }

    /** What the first step's value becomes if this attribute has another. Embeddables on the way are copied. */
    @Nullable
    Object replacedIn(@Nullable Object outermost, @Nullable Object value) {
        if (steps.size() == 1) {
            return value;
        }
        if (outermost == null) {
            return null;
        }
        EmbeddableMappingType type = ((EmbeddableValuedModelPart) steps.get(0)).getEmbeddableTypeDescriptor();
        Object[] values = type.getValues(outermost);
        int position = steps.get(1).getStateArrayPosition();
        values[position] = new Attribute(owner, steps.subList(1, steps.size())).replacedIn(values[position], value);
        return type.getRepresentationStrategy()
                .getInstantiatorForClass(outermost.getClass().getName())
                .instantiate(() -> values);
    }

    static Collection<?> elements(@Nullable Object value) {
        if (value == null) {
            return List.of();
        }
        return value instanceof Collection<?> all
                ? all
                : value instanceof Map<?, ?> map ? map.values() : List.of(value);
    }
}
