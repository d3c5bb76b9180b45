package io.sleepsync.jpa;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.hibernate.Hibernate;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.metamodel.mapping.DiscriminatedAssociationModelPart;
import org.hibernate.metamodel.mapping.ModelPart;
import org.hibernate.metamodel.mapping.PluralAttributeMapping;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.proxy.HibernateProxy;
import org.hibernate.proxy.LazyInitializer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.introspect.BeanPropertyDefinition;
import tools.jackson.databind.ser.BeanPropertyWriter;
import tools.jackson.databind.ser.ValueSerializerModifier;
import tools.jackson.databind.type.CollectionType;

/** Changes how Jackson writes entities and embeddables: associations become ids, and inverse collections are left out. */
final class AssociationsAsIds extends ValueSerializerModifier {

    private static final long serialVersionUID = 1L;

    private final transient Map<Class<?>, EntityPersister> entities = new HashMap<>();
    private final transient Set<Class<?>> embeddables = new HashSet<>();
    private final transient Map<Class<?>, Set<String>> shown;

    /** @param shown is told, for each entity class, the names of the attributes that its JSON has */
    AssociationsAsIds(SessionFactoryImplementor factory, Map<Class<?>, Set<String>> shown) {
        this.shown = shown;
        factory.getMappingMetamodel().forEachEntityDescriptor(type -> entities.put(type.getMappedClass(), type));
        factory.getMetamodel().getEmbeddables().forEach(type -> embeddables.add(type.getJavaType()));
        // Envers maps its audit rows to maps.
        entities.keySet().removeIf(type -> type == null || Map.class.isAssignableFrom(type));
    }

    @Override
    public List<BeanPropertyWriter> changeProperties(
            SerializationConfig config, BeanDescription.Supplier description, List<BeanPropertyWriter> writers) {
        Class<?> type = description.getBeanClass();
        EntityPersister entity = entities.get(type);
        Map<String, Attribute> attributes = new HashMap<>();
        if (entity != null) {
            Attribute.of(entity).forEach(attribute -> attributes.put(attribute.name(), attribute));
        }
        Map<String, String> internalNames = new HashMap<>();
        for (BeanPropertyDefinition property : description.get().findProperties()) {
            internalNames.put(property.getName(), property.getInternalName());
        }
        Set<String> names = new HashSet<>();
        List<BeanPropertyWriter> changed = new ArrayList<>();
        for (BeanPropertyWriter writer : writers) {
            String name = internalNames.getOrDefault(writer.getName(), writer.getName());
            Attribute attribute = attributes.get(name);
            if (attribute != null && attribute.plural() != null && attribute.isInverse()) {
                continue;
            }
            names.add(name);
            boolean persistent = entity != null || embeddables.contains(type);
            if ((attribute != null && attribute.target() != null)
                    || (entity != null && isAny(entity.findAttributeMapping(name)))
                    || (persistent && holdsEntities(writer.getType()))) {
                changed.add(
                        new RewritingWriter(writer, (value, json, context) -> context.writeValue(json, ids(value))));
            } else {
                changed.add(writer);
            }
        }
        shown.put(type, names);
        return changed;
    }

    @Override
    public ValueSerializer<?> modifySerializer(
            SerializationConfig config, BeanDescription.Supplier description, ValueSerializer<?> serializer) {
        return HibernateProxy.class.isAssignableFrom(description.getBeanClass())
                ? RewritingWriter.serializer(
                        (proxy, json, context) -> context.writeValue(json, Hibernate.unproxy(proxy)))
                : serializer;
    }

    /** A set class of the app's may have a serializer that takes no other. */
    @Override
    public ValueSerializer<?> modifyCollectionSerializer(
            SerializationConfig config,
            CollectionType type,
            BeanDescription.Supplier description,
            ValueSerializer<?> serializer) {
        return type.isTypeOrSubTypeOf(Set.class) && type.getRawClass().getName().startsWith("java.")
                ? new SetsInOrder(type, serializer)
                : serializer;
    }

    /** An {@code @Any} or {@code @ManyToAny}, whose declared type does not tell that it holds entities. */
    private static boolean isAny(@Nullable ModelPart part) {
        return part instanceof DiscriminatedAssociationModelPart
                || (part instanceof PluralAttributeMapping plural && isAny(plural.getElementDescriptor()));
    }

    private boolean holdsEntities(JavaType type) {
        return entities.containsKey(type.getRawClass())
                || (type.getContentType() != null && holdsEntities(type.getContentType()));
    }

    private @Nullable Object ids(@Nullable Object value) {
        if (value instanceof Optional<?> optional) {
            return ids(optional.orElse(null));
        }
        if (value instanceof Object[] array) {
            return ids(Arrays.asList(array));
        }
        if (value instanceof Collection<?> collection) {
            List<@Nullable Object> ids = new ArrayList<>(collection.size());
            collection.forEach(element -> ids.add(ids(element)));
            return ids;
        }
        if (value instanceof Map<?, ?> map) {
            Map<@Nullable Object, @Nullable Object> ids = new LinkedHashMap<>();
            map.forEach((key, element) -> ids.put(ids(key), ids(element)));
            return ids;
        }
        LazyInitializer proxy = HibernateProxy.extractLazyInitializer(value);
        EntityPersister type =
                value == null ? null : entities.get(proxy == null ? value.getClass() : proxy.getPersistentClass());
        return type == null || value == null ? value : Entities.idOf(type, value);
    }
}
