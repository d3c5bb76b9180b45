package io.sleepsync.jpa;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import org.hibernate.collection.spi.PersistentBag;
import org.hibernate.collection.spi.PersistentMap;
import org.hibernate.collection.spi.PersistentSet;
import org.hibernate.metamodel.mapping.ModelPart;
import org.hibernate.metamodel.mapping.PluralAttributeMapping;
import org.jspecify.annotations.Nullable;

/** Sets, bags and maps are loaded in any order, which would make equal rows give different documents. */
final class CollectionOrder {

    private CollectionOrder() {}

    static void impose(Attribute attribute, PluralAttributeMapping plural, Object owner) {
        Object holder = attribute.holder(owner);
        Object value = attribute.get(owner);
        if (holder == null
                || value instanceof SortedSet
                || value instanceof SortedMap
                || plural.getCollectionDescriptor().hasOrdering()
                || plural.getCollectionDescriptor().hasManyToManyOrdering()) {
            return;
        }
        Object ordered = inOrder(plural, value);
        if (ordered != null) {
            attribute.mapping().setValue(holder, ordered);
        }
    }

    private static @Nullable Object inOrder(PluralAttributeMapping plural, @Nullable Object value) {
        if (value instanceof PersistentMap<?, ?> map && map.size() > 1) {
            Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
            sorted(map.keySet(), plural.getIndexDescriptor()).forEach(key -> entries.put(key, map.get(key)));
            return Entities.copyWith(map, entries);
        }
        if (value instanceof PersistentSet<?> set && set.size() > 1) {
            return Entities.copyWith(set, sorted(set, plural.getElementDescriptor()));
        }
        if (value instanceof PersistentBag<?> bag && bag.size() > 1) {
            return Entities.copyWith(bag, sorted(bag, plural.getElementDescriptor()));
        }
        return null;
    }

    private static List<Object> sorted(Collection<?> values, ModelPart part) {
        List<Object> sorted = new ArrayList<>(values);
        sorted.sort(Comparator.nullsFirst(RowState.order(part)));
        return sorted;
    }
}
