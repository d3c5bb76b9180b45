package io.sleepsync.jpa;

import java.util.Collection;
import java.util.Map;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.PropertyName;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.jsontype.TypeSerializer;
import tools.jackson.databind.ser.BeanPropertyWriter;

/** A property that keeps its name and its rules for inclusion, while its value is written another way. */
final class RewritingWriter extends BeanPropertyWriter {

    /** Writes a value that is not null. */
    interface Rewrite {
        void write(Object value, JsonGenerator json, SerializationContext context);
    }

    RewritingWriter(BeanPropertyWriter original, Rewrite rewrite) {
        super(original);
        _serializer = serializer(rewrite);
        _typeSerializer = null;
    }

    private RewritingWriter(RewritingWriter original, PropertyName name) {
        super(original, name);
    }

    @Override
    protected BeanPropertyWriter _new(PropertyName name) {
        return new RewritingWriter(this, name);
    }

    /** A row may point to itself, which as an id is no recursion. */
    @Override
    protected boolean _handleSelfReference(
            Object bean, JsonGenerator json, SerializationContext context, ValueSerializer<?> serializer) {
        return false;
    }

    static ValueSerializer<Object> serializer(Rewrite rewrite) {
        return new ValueSerializer<>() {
            @Override
            public void serialize(Object value, JsonGenerator json, SerializationContext context) {
                rewrite.write(value, json, context);
            }

            @Override
            public void serializeWithType(
                    Object value, JsonGenerator json, SerializationContext context, TypeSerializer types) {
                rewrite.write(value, json, context);
            }

            @Override
            public boolean isEmpty(SerializationContext context, Object value) {
                return value instanceof Collection<?> all
                        ? all.isEmpty()
                        : value instanceof Map<?, ?> map && map.isEmpty();
            }
        };
    }
}
