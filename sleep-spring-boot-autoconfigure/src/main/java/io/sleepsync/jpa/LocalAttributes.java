package io.sleepsync.jpa;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hibernate.metamodel.mapping.AttributeMapping;
import org.hibernate.metamodel.mapping.EmbeddableValuedModelPart;
import org.hibernate.metamodel.mapping.PluralAttributeMapping;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.introspect.BeanPropertyDefinition;

/** The attributes of a replication's target that no document carries. They belong to this app, and keep their values. */
final class LocalAttributes {

    /** A property that is named after no attribute but may stand for one, as {@code active} for {@code isActive}. */
    private record Alias(AnnotatedMember getter, AnnotatedMember setter) {

        /** Null if the getter fails: it then computes its value from something that a bound document lacks. */
        @Nullable
        Value read(Object entity) {
            try {
                return new Value(getter.getValue(entity));
            } catch (IllegalArgumentException e) {
                return null;
            }
        }
    }

    private record Value(@Nullable Object content) {}

    private final List<Attribute> local = new ArrayList<>();
    private final List<Alias> aliases = new ArrayList<>();

    LocalAttributes(EntityPersister type, DocumentBinder binder, MirroredColumns mirrors) {
        List<BeanPropertyDefinition> written = binder.written(type.getMappedClass());
        Set<String> names =
                written.stream().map(BeanPropertyDefinition::getInternalName).collect(Collectors.toSet());
        type.forEachAttributeMapping(mapping ->
                collect(new Attribute(type, List.of(mapping)), !names.contains(mapping.getAttributeName()), binder));
        local.removeIf(mirrors::fills);
        Set<String> hidden = binder.hidden(type.getMappedClass());
        for (BeanPropertyDefinition property : written) {
            String name = property.getInternalName();
            if (property.hasSetter()
                    && type.findAttributeMapping(name) == null
                    && !name.equals(type.getIdentifierPropertyName())) {
                property.getAccessor().fixAccess(true);
                property.getSetter().fixAccess(true);
                aliases.add(new Alias(property.getAccessor(), property.getSetter()));
                local.removeIf(attribute -> attribute.steps().get(0) instanceof PluralAttributeMapping many
                        && !hidden.contains(many.getAttributeName())
                        && CollectionSetters.replaces(property, many, type, binder));
            }
        }
    }

    /** An embeddable may be written in any way at all, so only what it expressly hides counts there. */
    private void collect(Attribute attribute, boolean isLocal, DocumentBinder binder) {
        if (isLocal) {
            local.add(attribute);
        } else if (attribute.mapping() instanceof EmbeddableValuedModelPart embedded && !embedded.isVirtual()) {
            Set<String> hidden = binder.hidden(embedded.getJavaType().getJavaTypeClass());
            embedded.getEmbeddableTypeDescriptor()
                    .forEachAttributeMapping(
                            inner -> collect(attribute.then(inner), hidden.contains(inner.getAttributeName()), binder));
        }
    }

    /** Whether the attribute, or an embeddable that holds it, is local. */
    boolean includes(Attribute attribute) {
        return local.stream().anyMatch(each -> attribute.steps().contains(each.mapping()));
    }

    boolean hasColumns() {
        return columns().findAny().isPresent();
    }

    /** Gives a bound document the table's own values. */
    void restore(Object entity, Object stored) {
        List<@Nullable Value> sent = new ArrayList<>();
        aliases.forEach(alias -> sent.add(alias.read(entity)));
        columns().forEach(attribute -> {
            AttributeMapping outermost = attribute.steps().get(0);
            outermost.setValue(entity, attribute.replacedIn(outermost.getValue(entity), attribute.get(stored)));
        });
        for (int i = 0; i < aliases.size(); i++) {
            Value wanted = sent.get(i);
            Value now = aliases.get(i).read(entity);
            if (wanted != null && now != null && !Objects.deepEquals(now.content(), wanted.content())) {
                aliases.get(i).setter().setValue(entity, wanted.content());
            }
        }
    }

    private Stream<Attribute> columns() {
        return local.stream().filter(attribute -> attribute.plural() == null && !attribute.isInverse());
    }
}
