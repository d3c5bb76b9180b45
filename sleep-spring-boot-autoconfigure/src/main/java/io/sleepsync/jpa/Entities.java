package io.sleepsync.jpa;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hibernate.collection.spi.AbstractPersistentCollection;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.collection.spi.PersistentList;
import org.hibernate.collection.spi.PersistentMap;
import org.hibernate.collection.spi.PersistentSet;
import org.hibernate.metamodel.mapping.EmbeddableMappingType;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.metamodel.mapping.EntityValuedModelPart;
import org.hibernate.metamodel.mapping.NonAggregatedIdentifierMapping;
import org.hibernate.proxy.HibernateProxy;
import org.hibernate.proxy.LazyInitializer;
import org.jspecify.annotations.Nullable;

/** Gets from an entity to its id and back, without a session and without loading anything. */
final class Entities {

    private Entities() {}

    static Object idOf(EntityMappingType type, Object entity) {
        LazyInitializer proxy = HibernateProxy.extractLazyInitializer(entity);
        return proxy != null
                ? proxy.getInternalIdentifier()
                : type.getIdentifierMapping().getIdentifier(entity);
    }

    /** A detached stand-in for the row with this id. For an abstract type it is some subclass. */
    static Object withIdOnly(EntityMappingType type, Object id) {
        EntityMappingType concrete = type.isAbstract()
                ? type.getSubMappingTypes().stream()
                        .filter(subtype -> !subtype.isAbstract())
                        .findFirst()
                        .orElseThrow()
                : type;
        Object entity = concrete.getRepresentationStrategy().getInstantiator().instantiate();
        setId(concrete, entity, id);
        return entity;
    }

    /** Hibernate would load an association that an {@code @IdClass} names by its id; here it becomes a stand-in. */
    static void setId(EntityMappingType type, Object entity, Object id) {
        if (!(type.getIdentifierMapping() instanceof NonAggregatedIdentifierMapping composite)) {
            type.getIdentifierMapping().setIdentifier(entity, id, null);
            return;
        }
        EmbeddableMappingType given = composite.getMappedIdEmbeddableTypeDescriptor();
        EmbeddableMappingType attributes = composite.getEmbeddableTypeDescriptor();
        Object[] values = given.getValues(id);
        for (int i = 0; i < values.length; i++) {
            if (attributes.getAttributeMapping(i) instanceof EntityValuedModelPart association
                    && !(given.getAttributeMapping(i) instanceof EntityValuedModelPart)) {
                values[i] = withIdOnly(association.getEntityMappingType(), values[i]);
            }
        }
        attributes.setValues(entity, values);
    }

    /**
     * A set or list to put in place of a loaded one, in a session that is never flushed. It is of Hibernate's own kind,
     * which a later query that meets the owner again insists on.
     */
    static PersistentCollection<?> copyWith(AbstractPersistentCollection<?> loaded, List<Object> elements) {
        return standingFor(
                loaded,
                loaded instanceof Set
                        ? new PersistentSet<>(loaded.getSession(), new LinkedHashSet<>(elements))
                        : new PersistentList<>(loaded.getSession(), elements));
    }

    static PersistentCollection<?> copyWith(PersistentMap<?, ?> loaded, Map<Object, @Nullable Object> entries) {
        return standingFor(loaded, new PersistentMap<>(loaded.getSession(), entries));
    }

    private static PersistentCollection<?> standingFor(PersistentCollection<?> loaded, PersistentCollection<?> copy) {
        copy.setSnapshot(loaded.getKey(), loaded.getRole(), loaded.getStoredSnapshot());
        copy.setOwner(loaded.getOwner());
        return copy;
    }
}
