package io.sleepsync.jpa;

import java.util.Collection;
import java.util.Map;
import org.hibernate.metamodel.mapping.PluralAttributeMapping;
import org.hibernate.persister.collection.CollectionPersister;
import org.hibernate.persister.entity.EntityPersister;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.introspect.BeanPropertyDefinition;

/** Finds out, on a spare instance, which collection a setter of another name stands for. */
final class CollectionSetters {

    private CollectionSetters() {}

    /** Whether the setter takes the collection's kind of elements, and empties it when given none. */
    @SuppressWarnings("unchecked")
    static boolean replaces(
            BeanPropertyDefinition property, PluralAttributeMapping many, EntityPersister type, DocumentBinder binder) {
        JavaType given = property.getSetter().getParameterType(0);
        Class<?> element = many.getElementDescriptor().getJavaType().getJavaTypeClass();
        if (!given.isContainerType() || !given.getContentType().hasRawClass(element)) {
            return false;
        }
        CollectionPersister table = many.getCollectionDescriptor();
        try {
            Object spare = type.getRepresentationStrategy().getInstantiator().instantiate();
            Object elements = table.getCollectionSemantics().instantiateRaw(1, table);
            if (elements instanceof Map<?, ?> map) {
                ((Map<Object, Object>) map).put("", "");
            } else {
                ((Collection<Object>) elements).add("");
            }
            many.setValue(spare, elements);
            property.getSetter().setValue(spare, binder.emptyFor(property));
            return Attribute.elements(many.getValue(spare)).isEmpty();
        } catch (RuntimeException e) {
            // The setter looks at the elements, so nothing is known, and the table keeps its rows.
            return false;
        }
    }
}
