package io.sleepsync.jpa;

import java.util.ArrayList;
import java.util.List;
import org.hibernate.metamodel.mapping.AttributeMapping;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.introspect.BeanPropertyDefinition;
import tools.jackson.databind.util.NameTransformer;

/**
 * Where documents have an attribute. A bound entity does not tell a field that was left out from one that is null.
 *
 * @param names the fields on the way to it, and then its own
 */
record DocumentField(List<String> names) {

    /** Null if no field is named after the attribute. */
    static @Nullable DocumentField of(Attribute attribute, DocumentBinder binder) {
        List<String> names = new ArrayList<>();
        Class<?> holder = attribute.owner().getJavaType().getJavaTypeClass();
        NameTransformer renaming = NameTransformer.NOP;
        for (AttributeMapping step : attribute.steps()) {
            BeanPropertyDefinition property = binder.written(holder).stream()
                    .filter(each -> isNamedAfter(each.getInternalName(), step.getAttributeName()))
                    .findAny()
                    .orElse(null);
            if (property == null) {
                return null;
            }
            NameTransformer unwrapping = binder.unwrapping(property);
            if (unwrapping == null) {
                names.add(renaming.transform(property.getName()));
            }
            renaming =
                    unwrapping == null ? NameTransformer.NOP : NameTransformer.chainedTransformer(renaming, unwrapping);
            holder = step.getJavaType().getJavaTypeClass();
        }
        return new DocumentField(names);
    }

    /** The getter of a boolean {@code isActive} makes the property {@code active}. */
    private static boolean isNamedAfter(String property, String attribute) {
        return attribute.equals(property) || attribute.equals("is" + StringUtils.capitalize(property));
    }

    /** An embeddable that is null has all its fields. */
    boolean isIn(JsonNode document) {
        JsonNode node = document;
        for (int i = 0; i < names.size() && !node.isNull(); i++) {
            node = node.path(names.get(i));
        }
        return !node.isMissingNode();
    }
}
