package io.sleepsync.jpa;

import com.fasterxml.jackson.annotation.JsonProperty.Access;
import jakarta.persistence.EntityManagerFactory;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.introspect.BeanPropertyDefinition;
import tools.jackson.databind.introspect.ClassIntrospector;
import tools.jackson.databind.introspect.POJOPropertyBuilder;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.util.NameTransformer;

/**
 * Binds a document to an entity, a record or a DTO, by the rules of the app's mapper. An association given as an id
 * becomes a detached entity that holds only that id. Unknown fields are ignored.
 */
public final class DocumentBinder {

    private final SessionFactoryImplementor factory;
    private final JsonMapper mapper;

    public DocumentBinder(EntityManagerFactory factory, JsonMapper appMapper) {
        Map<Class<?>, EntityMappingType> entities = new HashMap<>();
        this.factory = factory.unwrap(SessionFactoryImplementor.class);
        this.factory
                .getMappingMetamodel()
                .forEachEntityDescriptor(entity -> entities.put(entity.getMappedClass(), entity));
        JsonMapper.Builder builder = appMapper.rebuild();
        this.mapper = builder.annotationIntrospector(
                        new BindingIntrospector(builder.annotationIntrospector(), entities.keySet()))
                .addModule(new SimpleModule("sleep-binding").setDeserializerModifier(new StandIns(entities)))
                .enable(MapperFeature.ALLOW_FINAL_FIELDS_AS_MUTATORS, MapperFeature.INFER_PROPERTY_MUTATORS)
                .disable(
                        DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
                        DeserializationFeature.FAIL_ON_IGNORED_PROPERTIES,
                        DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
                        DeserializationFeature.UNWRAP_ROOT_VALUE)
                .build();
    }

    /** Throws Jackson's exception if the document does not fit the type. */
    public <D> D bind(byte[] json, Class<D> type) {
        return mapper.readValue(json, type);
    }

    SessionFactoryImplementor factory() {
        return factory;
    }

    /** The properties that the mapper writes for this type, and that a document can so carry. */
    List<BeanPropertyDefinition> written(Class<?> type) {
        var config = mapper.serializationConfig();
        ClassIntrospector introspector = config.classIntrospectorInstance().forOperation(config);
        JavaType javaType = mapper.constructType(type);
        BeanDescription bean =
                introspector.introspectForSerialization(javaType, introspector.introspectClassAnnotations(javaType));
        Set<String> ignored = ignoredByName(bean);
        return bean.findProperties().stream()
                .filter(property -> property.couldSerialize() && !ignored.contains(property.getName()))
                .toList();
    }

    /** How the fields of a property are renamed as they join its holder's; null if it is not unwrapped. */
    @Nullable
    NameTransformer unwrapping(BeanPropertyDefinition property) {
        var config = mapper.serializationConfig();
        return config.getAnnotationIntrospector().findUnwrappingNameTransformer(config, property.getAccessor());
    }

    /** An empty collection of the kind that the property's setter takes. */
    Object emptyFor(BeanPropertyDefinition property) {
        JavaType type = property.getSetter().getParameterType(0);
        return mapper.readValue(type.isMapLikeType() ? "{}" : "[]", type);
    }

    /** The Java names of the properties that an annotation keeps out of this type's JSON. */
    Set<String> hidden(Class<?> type) {
        var config = mapper.deserializationConfig();
        ClassIntrospector introspector = config.classIntrospectorInstance().forOperation(config);
        JavaType javaType = mapper.constructType(type);
        BeanDescription bean =
                introspector.introspectForDeserialization(javaType, introspector.introspectClassAnnotations(javaType));
        Set<String> ignored = ignoredByName(bean);
        Set<String> hidden = new HashSet<>(ignored);
        for (BeanPropertyDefinition property : bean.findProperties()) {
            if (ignored.contains(property.getName())
                    || (property instanceof POJOPropertyBuilder merged && merged.findAccess() == Access.WRITE_ONLY)) {
                hidden.add(property.getInternalName());
            }
        }
        hidden.addAll(bean.getIgnoredPropertyNames());
        written(type).forEach(property -> hidden.remove(property.getInternalName()));
        return hidden;
    }

    private Set<String> ignoredByName(BeanDescription bean) {
        var ignorals =
                mapper.serializationConfig().getDefaultPropertyIgnorals(bean.getBeanClass(), bean.getClassInfo());
        return ignorals == null ? Set.of() : ignorals.findIgnoredForSerialization();
    }

    @SuppressWarnings("serial")
    private static final class StandIns extends ValueDeserializerModifier {

        private final Map<Class<?>, EntityMappingType> entities;

        StandIns(Map<Class<?>, EntityMappingType> entities) {
            this.entities = entities;
        }

        @Override
        public ValueDeserializer<?> modifyDeserializer(
                DeserializationConfig config, BeanDescription.Supplier bean, ValueDeserializer<?> deserializer) {
            EntityMappingType entity = entities.get(bean.getBeanClass());
            return entity == null ? deserializer : new ReferenceDeserializer(deserializer, entity, false);
        }
    }
}
