package io.sleepsync.jpa;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import org.hibernate.Hibernate;
import org.hibernate.collection.spi.AbstractPersistentCollection;
import org.hibernate.collection.spi.PersistentMap;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.proxy.HibernateProxy;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/**
 * Our queries leave proxies where the app's would not, as in EAGER associations. A proxy's fields are empty and it is
 * of no subclass, so a getter or mapper could build a wrong document from one, without any error.
 */
final class Proxies {

    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Map<EntityMappingType, List<Object>> next = new LinkedHashMap<>();

    private Proxies() {}

    /** Puts the entities themselves into the associations of these owners, where they are loaded or must be. */
    static void replace(Node node, List<Object> owners) {
        Proxies proxies = new Proxies();
        proxies.seen.addAll(owners);
        node.attributes.forEach(attribute -> proxies.replace(attribute, owners));
        // What had to be loaded may in turn point to a proxy that the session already had.
        while (!proxies.next.isEmpty()) {
            EntityMappingType type = proxies.next.keySet().iterator().next();
            List<Object> loaded = Objects.requireNonNull(proxies.next.remove(type));
            Attribute.of(type).forEach(attribute -> proxies.replace(attribute, loaded));
        }
    }

    private void replace(Attribute attribute, List<Object> owners) {
        EntityMappingType target = attribute.target();
        if (target == null) {
            return;
        }
        boolean mustLoad = attribute.isEager() && attribute.plural() == null && differsFromProxy(attribute, target);
        for (Object owner : owners) {
            Object holder = attribute.appliesTo(owner) ? attribute.holder(owner) : null;
            if (holder == null || holder.getClass().isRecord()) {
                continue;
            }
            Object value = attribute.mapping().getValue(holder);
            Object real = mustLoad || Hibernate.isInitialized(value) ? withoutProxies(value) : value;
            if (real != value) {
                attribute.mapping().setValue(holder, real);
            }
            if (mustLoad && real != null && seen.add(real)) {
                next.computeIfAbsent(target, first -> new ArrayList<>()).add(real);
            }
        }
    }

    private static @Nullable Object withoutProxies(@Nullable Object value) {
        if (value instanceof AbstractPersistentCollection<?> loaded
                && value instanceof Collection<?> all
                && !(value instanceof SortedSet)
                && all.stream().anyMatch(HibernateProxy.class::isInstance)) {
            List<Object> real = new ArrayList<>();
            all.forEach(element -> real.add(Hibernate.unproxy(element)));
            return Entities.copyWith(loaded, real);
        }
        if (value instanceof PersistentMap<?, ?> loaded
                && !(value instanceof SortedMap)
                && loaded.values().stream().anyMatch(HibernateProxy.class::isInstance)) {
            Map<Object, @Nullable Object> real = new LinkedHashMap<>();
            loaded.forEach((key, element) -> real.put(key, Hibernate.unproxy(element)));
            return Entities.copyWith(loaded, real);
        }
        return Hibernate.unproxy(value);
    }

    /** Whether code could tell a proxy from the entity. If not, the proxy stays, and tells us whether it is read. */
    private static boolean differsFromProxy(Attribute attribute, EntityMappingType target) {
        Class<?> type = target.getJavaType().getJavaTypeClass();
        boolean nestmates = type.isNestmateOf(attribute.owner().getJavaType().getJavaTypeClass());
        List<String> reachable = new ArrayList<>();
        ReflectionUtils.doWithFields(
                type,
                field -> reachable.add(field.getName()),
                field -> !Modifier.isStatic(field.getModifiers())
                        && (nestmates || !Modifier.isPrivate(field.getModifiers())));
        return target.hasSubclasses() || !reachable.isEmpty();
    }
}
