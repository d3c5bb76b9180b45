package io.sleepsync.jpa;

import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.proxy.HibernateProxy;
import org.hibernate.proxy.LazyInitializer;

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
        concrete.getIdentifierMapping().setIdentifier(entity, id, null);
        return entity;
    }
}
