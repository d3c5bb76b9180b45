package io.sleepsync.jpa;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import org.hibernate.collection.spi.PersistentSet;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.jsontype.TypeSerializer;
import tools.jackson.databind.ser.std.StdContainerSerializer;

/** Writes a hash set sorted, wherever it stands. Its own order differs from run to run, and would look like a change. */
final class SetsInOrder extends StdContainerSerializer<Set<?>> {

    private final JavaType type;
    private final ValueSerializer<Object> usual;

    @SuppressWarnings("unchecked")
    SetsInOrder(JavaType type, ValueSerializer<?> usual) {
        super(Set.class);
        this.type = type;
        this.usual = (ValueSerializer<Object>) usual;
    }

    @Override
    public void serialize(Set<?> set, JsonGenerator json, SerializationContext context) {
        usual.serialize(inOrder(set, context), json, context);
    }

    /** The type id names the set's own class, so no copy can stand in. */
    @Override
    public void serializeWithType(Set<?> set, JsonGenerator json, SerializationContext context, TypeSerializer types) {
        usual.serializeWithType(set, json, context, types);
    }

    @Override
    public ValueSerializer<?> createContextual(SerializationContext context, @Nullable BeanProperty property) {
        return new SetsInOrder(type, usual.createContextual(context, property));
    }

    @Override
    protected StdContainerSerializer<?> _withValueTypeSerializer(TypeSerializer types) {
        return (ValueSerializer<?>) usual instanceof StdContainerSerializer<?> container
                ? new SetsInOrder(type, container.withValueTypeSerializer(types))
                : this;
    }

    @Override
    public JavaType getContentType() {
        return type.getContentType();
    }

    @Override
    public @Nullable ValueSerializer<?> getContentSerializer() {
        return null;
    }

    @Override
    public boolean isEmpty(SerializationContext context, Set<?> set) {
        return usual.isEmpty(context, set);
    }

    @Override
    public boolean hasSingleElement(Set<?> set) {
        return set.size() == 1;
    }

    private static Set<?> inOrder(Set<?> set, SerializationContext context) {
        if (set.size() < 2
                || set instanceof SortedSet
                || set instanceof LinkedHashSet
                || set instanceof EnumSet
                || set instanceof PersistentSet) {
            return set;
        }
        List<Map.Entry<String, Optional<?>>> keyed = new ArrayList<>();
        set.forEach(element -> keyed.add(
                Map.entry(String.valueOf((Object) context.valueToTree(element)), Optional.ofNullable(element))));
        keyed.sort(Map.Entry.comparingByKey());
        Set<@Nullable Object> ordered = new LinkedHashSet<>();
        keyed.forEach(entry -> ordered.add(entry.getValue().orElse(null)));
        return ordered;
    }
}
