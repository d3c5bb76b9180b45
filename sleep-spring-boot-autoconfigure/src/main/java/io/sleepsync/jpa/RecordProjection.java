package io.sleepsync.jpa;

import io.sleepsync.store.SetupException;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.hibernate.Hibernate;
import org.hibernate.metamodel.mapping.AttributeMapping;
import org.hibernate.metamodel.mapping.EmbeddableValuedModelPart;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.metamodel.mapping.EntityValuedModelPart;
import org.hibernate.metamodel.mapping.ManagedMappingType;
import org.hibernate.metamodel.mapping.ModelPart;
import org.hibernate.metamodel.mapping.NonAggregatedIdentifierMapping;
import org.hibernate.metamodel.mapping.internal.SingleAttributeIdentifierMapping;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.core.ResolvableType;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.util.ClassUtils;

/** Fills a record from the attributes that its components name, and tells the tree of nodes what that takes. */
final class RecordProjection {

    private interface Step extends Function<Object, @Nullable Object> {}

    private final String entityName;
    private final Set<Class<?>> enclosing = new HashSet<>();

    private RecordProjection(String entityName) {
        this.entityName = entityName;
    }

    static Function<Object, @Nullable Object> of(Class<?> record, Node root) {
        return new RecordProjection(root.javaType().getSimpleName()).project(record, root.type, root, "");
    }

    private Step project(Class<?> record, ManagedMappingType type, Node node, String prefix) {
        if (!enclosing.add(record)) {
            throw new SetupException(
                    "The document of " + entityName + " has no end: " + record.getSimpleName() + " contains itself.",
                    "Give that component the type of the id, or another record.");
        }
        List<Step> components = new ArrayList<>();
        for (RecordComponent component : record.getRecordComponents()) {
            components.add(component(component, type, node, prefix));
        }
        enclosing.remove(record);
        Constructor<?> constructor = canonicalConstructor(record);
        return source -> {
            Object holder = Hibernate.unproxy(source);
            return BeanUtils.instantiateClass(
                    constructor,
                    components.stream().map(step -> step.apply(holder)).toArray());
        };
    }

    private Step component(RecordComponent component, ManagedMappingType type, Node node, String prefix) {
        String name = component.getName();
        ResolvableType wanted = ResolvableType.forType(component.getGenericType());
        if (type instanceof EntityMappingType entity
                && entity.getIdentifierMapping() instanceof SingleAttributeIdentifierMapping id
                && id.getAttributeName().equals(name)) {
            return then(id::getIdentifier, value(component, wanted.toClass(), id, node, prefix));
        }
        AttributeMapping mapping = find(type, name);
        if (mapping == null) {
            throw refusal(
                    component,
                    "is no attribute of "
                            + type.getJavaType().getJavaTypeClass().getSimpleName(),
                    "Name it after an attribute, or build the document with a DocumentMapper bean.");
        }
        Attribute attribute = node.attribute(prefix + name);
        if (attribute == null) {
            return then(mapping::getValue, value(component, wanted.toClass(), mapping, node, prefix));
        }
        node.use(attribute);
        var plural = attribute.plural();
        if (plural == null) {
            return then(mapping::getValue, value(component, wanted.toClass(), mapping, node, prefix));
        }
        boolean map = Map.class.isAssignableFrom(mapping.getJavaType().getJavaTypeClass());
        if (!(map ? List.<Class<?>>of(Map.class) : List.<Class<?>>of(List.class, Set.class, Collection.class))
                .contains(wanted.toClass())) {
            throw refusal(
                    component, "stands for a collection", "Declare it as " + (map ? "a Map." : "a List or a Set."));
        }
        Step element =
                value(component, wanted.getGeneric(map ? 1 : 0).toClass(), plural.getElementDescriptor(), node, prefix);
        return then(mapping::getValue, all -> collect(all, element, wanted.toClass() == Set.class));
    }

    /** Converts one value, or one element, of the component's attribute. */
    private Step value(RecordComponent component, Class<?> wanted, ModelPart part, Node node, String prefix) {
        Class<?> given = part.getJavaType().getJavaTypeClass();
        if (part instanceof EntityValuedModelPart association) {
            EntityMappingType target = association.getEntityMappingType();
            Attribute attribute = node.attribute(prefix + component.getName());
            Class<?> id = target.getIdentifierMapping().getJavaType().getJavaTypeClass();
            if (wanted.isRecord() && wanted != id && attribute != null) {
                return project(wanted, target, node.embed(attribute, target), "");
            }
            return then(entity -> Entities.idOf(target, entity), convert(component, id, wanted));
        }
        if (part instanceof EmbeddableValuedModelPart embedded && wanted.isRecord() && wanted != given) {
            return project(wanted, embedded.getEmbeddableTypeDescriptor(), node, prefix + component.getName() + ".");
        }
        return convert(component, given, wanted);
    }

    private Step convert(RecordComponent component, Class<?> given, Class<?> wanted) {
        if (ClassUtils.isAssignable(wanted, given)) {
            return value -> value;
        }
        if (!BeanUtils.isSimpleValueType(wanted)
                || !DefaultConversionService.getSharedInstance().canConvert(given, wanted)) {
            throw refusal(
                    component,
                    "cannot hold a " + given.getSimpleName(),
                    "Give it that type; for an association, the type of its id or a nested record.");
        }
        return value -> DefaultConversionService.getSharedInstance().convert(value, wanted);
    }

    private static @Nullable AttributeMapping find(ManagedMappingType type, String name) {
        AttributeMapping mapping = type.findAttributeMapping(name);
        return mapping == null
                        && type instanceof EntityMappingType entity
                        && entity.getIdentifierMapping() instanceof NonAggregatedIdentifierMapping id
                ? id.getVirtualIdEmbeddable().findAttributeMapping(name)
                : mapping;
    }

    private static Object collect(Object all, Step element, boolean asSet) {
        Step orNull = then(value -> value, element);
        if (all instanceof Map<?, ?> map) {
            Map<Object, @Nullable Object> converted = new LinkedHashMap<>();
            map.forEach((key, value) -> converted.put(key, orNull.apply(value)));
            return converted;
        }
        Collection<@Nullable Object> converted = asSet ? new LinkedHashSet<>() : new ArrayList<>();
        Attribute.elements(all).forEach(value -> converted.add(orNull.apply(value)));
        return converted;
    }

    private static Step then(Step first, Step second) {
        return source -> {
            Object value = first.apply(source);
            return value == null ? null : second.apply(value);
        };
    }

    private static Constructor<?> canonicalConstructor(Class<?> record) {
        try {
            return record.getDeclaredConstructor(Arrays.stream(record.getRecordComponents())
                    .map(RecordComponent::getType)
                    .toArray(Class<?>[]::new));
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException(e);
        }
    }

    private SetupException refusal(RecordComponent component, String problem, String fix) {
        return new SetupException(
                "In the document of " + entityName + ", "
                        + component.getDeclaringRecord().getSimpleName() + "." + component.getName() + " " + problem
                        + ".",
                fix);
    }
}
