package io.sleepsync.jpa;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.AnnotationIntrospector;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.introspect.AnnotationIntrospectorPair;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/** Writes documents as the app's mapper would, but with associations as ids, and the same bytes for the same data. */
final class DocumentJson {

    private final JsonMapper mapper;
    private final Map<Class<?>, Set<String>> shown = new ConcurrentHashMap<>();
    private final Map<Class<?>, ObjectWriter> writers = new ConcurrentHashMap<>();

    DocumentJson(JsonMapper appMapper, SessionFactoryImplementor factory) {
        AnnotationIntrospector introspector = appMapper.serializationConfig().getAnnotationIntrospector();
        this.mapper = appMapper
                .rebuild()
                .annotationIntrospector(new WithoutBackReferences(introspector))
                .disable(SerializationFeature.INDENT_OUTPUT, SerializationFeature.WRAP_ROOT_VALUE)
                .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
                .addModule(new SimpleModule("sleep-documents")
                        .setSerializerModifier(new AssociationsAsIds(factory, shown)))
                .build();
    }

    /** Whether the entity's JSON has this attribute, or the embeddable that holds it. */
    boolean shows(Attribute attribute) {
        return shownOf(attribute.owner()).contains(attribute.steps().get(0).getAttributeName());
    }

    /** Whether the JSON of the entity, or of a subclass, has a property that is no persistent attribute. */
    boolean computesProperties(EntityMappingType type) {
        return shownOf(type).stream()
                        .anyMatch(name -> type.findAttributeMapping(name) == null
                                && !name.equals(type.getIdentifierMapping().getAttributeName()))
                || type.getSubMappingTypes().stream().anyMatch(this::computesProperties);
    }

    private Set<String> shownOf(EntityMappingType entity) {
        Class<?> type = entity.getJavaType().getJavaTypeClass();
        writerFor(type);
        return shown.getOrDefault(type, Set.of());
    }

    byte[] write(Object document) {
        byte[] json = writerFor(document.getClass()).writeValueAsBytes(document);
        if (json[0] != '{') {
            throw new IllegalArgumentException("A document must be a JSON object, but a "
                    + document.getClass().getName() + " is written as something else. Wrap it in a record or a map.");
        }
        // Feeds are read line by line, and a @JsonRawValue may bring line breaks between its tokens.
        for (int i = 0; i < json.length; i++) {
            if (json[i] == '\n' || json[i] == '\r') {
                json[i] = ' ';
            }
        }
        return json;
    }

    private ObjectWriter writerFor(Class<?> type) {
        return writers.computeIfAbsent(type, mapper::writerFor);
    }

    /** A back reference is left out only to end a recursion. As an id it causes none, and is the document's one link. */
    private static final class WithoutBackReferences extends AnnotationIntrospectorPair {

        private static final long serialVersionUID = 1L;

        WithoutBackReferences(AnnotationIntrospector introspector) {
            super(introspector, AnnotationIntrospector.nopInstance());
        }

        @Override
        public @Nullable ReferenceProperty findReferenceType(MapperConfig<?> config, AnnotatedMember member) {
            return null;
        }
    }
}
