package io.sleepsync.jpa;

import java.util.HashSet;
import java.util.Set;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.jspecify.annotations.Nullable;

/** Finds the associations through which rows can wait for each other, so that none of them can be written first. */
final class ReferenceCycles {

    private ReferenceCycles() {}

    /** Whether the entity, or a subclass, has such an association. */
    static boolean passThrough(EntityMappingType type) {
        return Attribute.of(type).stream().anyMatch(ReferenceCycles::includes);
    }

    /** Whether foreign keys lead from this attribute back to its own entity. */
    static boolean includes(Attribute attribute) {
        return leadsTo(attribute, attribute.owner().getRootEntityDescriptor(), new HashSet<>());
    }

    /** The root entity that the attribute's foreign key refers to; null if it has none of its own. */
    static @Nullable EntityMappingType targetOf(Attribute attribute) {
        EntityMappingType target = attribute.target();
        return target == null || attribute.isInverse() ? null : target.getRootEntityDescriptor();
    }

    private static boolean leadsTo(Attribute attribute, EntityMappingType goal, Set<EntityMappingType> seen) {
        EntityMappingType target = targetOf(attribute);
        return target != null
                && seen.add(target)
                && (target.equals(goal) || Attribute.of(target).stream().anyMatch(next -> leadsTo(next, goal, seen)));
    }
}
