package io.sleepsync.jpa;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.hibernate.metamodel.mapping.AttributeMapping;
import org.hibernate.metamodel.mapping.EntityAssociationMapping;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.metamodel.mapping.EntityValuedModelPart;
import org.hibernate.metamodel.mapping.ForeignKeyDescriptor;
import org.hibernate.metamodel.mapping.PluralAttributeMapping;
import org.jspecify.annotations.Nullable;

/** Finds the associations through which rows can wait for each other, so that none of them can be written first. */
final class ReferenceCycles {

    private ReferenceCycles() {}

    /** Whether foreign keys lead from this attribute back to its own entity. */
    static boolean includes(AttributeMapping attribute, EntityMappingType owner) {
        return leadsTo(attribute, owner.getRootEntityDescriptor(), new HashSet<>());
    }

    /** The root entity that the attribute's foreign key refers to; null if it has none of its own. */
    static @Nullable EntityMappingType targetOf(AttributeMapping attribute) {
        if (attribute instanceof PluralAttributeMapping many) {
            return !many.getCollectionDescriptor().isInverse()
                            && many.getElementDescriptor() instanceof EntityValuedModelPart element
                    ? element.getEntityMappingType().getRootEntityDescriptor()
                    : null;
        }
        return attribute instanceof EntityAssociationMapping one
                        && one.getSideNature() == ForeignKeyDescriptor.Nature.KEY
                ? one.getAssociatedEntityMappingType().getRootEntityDescriptor()
                : null;
    }

    private static boolean leadsTo(AttributeMapping attribute, EntityMappingType goal, Set<EntityMappingType> seen) {
        EntityMappingType target = targetOf(attribute);
        if (target == null || !seen.add(target)) {
            return false;
        }
        List<AttributeMapping> onward = new ArrayList<>();
        target.forEachAttributeMapping(next -> onward.add(next));
        target.getSubMappingTypes().forEach(subtype -> subtype.forEachAttributeMapping(next -> onward.add(next)));
        return target.equals(goal) || onward.stream().anyMatch(next -> leadsTo(next, goal, seen));
    }
}
