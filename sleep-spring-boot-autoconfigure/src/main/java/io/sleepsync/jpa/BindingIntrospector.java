package io.sleepsync.jpa;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.AnnotationIntrospector;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedConstructor;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.introspect.AnnotationIntrospectorPair;
import tools.jackson.databind.introspect.ObjectIdInfo;

/**
 * The app's annotations, less those that guard against a client's input or against cycles: a document is the row's own
 * content, and its associations are ids.
 */
@SuppressWarnings("serial")
final class BindingIntrospector extends AnnotationIntrospectorPair {

    private final Set<Class<?>> entities;

    BindingIntrospector(AnnotationIntrospector apps, Set<Class<?>> entities) {
        super(apps, AnnotationIntrospector.nopInstance());
        this.entities = entities;
    }

    @Override
    public @Nullable ReferenceProperty findReferenceType(MapperConfig<?> config, AnnotatedMember member) {
        return null;
    }

    @Override
    public @Nullable ObjectIdInfo findObjectIdInfo(MapperConfig<?> config, Annotated annotated) {
        return entities.contains(annotated.getRawType()) ? null : super.findObjectIdInfo(config, annotated);
    }

    @Override
    public JsonProperty.@Nullable Access findPropertyAccess(MapperConfig<?> config, Annotated annotated) {
        JsonProperty.Access access = super.findPropertyAccess(config, annotated);
        return access == JsonProperty.Access.READ_ONLY ? JsonProperty.Access.READ_WRITE : access;
    }

    @Override
    public JsonIgnoreProperties.@Nullable Value findPropertyIgnoralByName(MapperConfig<?> config, Annotated annotated) {
        JsonIgnoreProperties.Value ignorals = super.findPropertyIgnoralByName(config, annotated);
        return ignorals != null && ignorals.getAllowGetters() ? ignorals.withAllowSetters() : ignorals;
    }

    /** An entity is made as JPA makes it, not by a convenience constructor that Jackson would pick up. */
    @Override
    public JsonCreator.@Nullable Mode findCreatorAnnotation(MapperConfig<?> config, Annotated annotated) {
        JsonCreator.Mode mode = super.findCreatorAnnotation(config, annotated);
        boolean convenience = annotated instanceof AnnotatedConstructor constructor
                && constructor.getParameterCount() > 0
                && entities.contains(constructor.getDeclaringClass());
        return mode == null && convenience ? JsonCreator.Mode.DISABLED : mode;
    }
}
