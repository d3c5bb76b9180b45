package io.sleepsync.jpa;

import org.hibernate.metamodel.mapping.CompositeIdentifierMapping;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.std.DelegatingDeserializer;
import tools.jackson.databind.jsontype.TypeDeserializer;

/** Reads an entity inside a document from its id. The document itself, and a nested object, are read as usual. */
final class ReferenceDeserializer extends DelegatingDeserializer {

    private final EntityMappingType entity;
    private final boolean nested;
    private final Class<?> idType;
    private final boolean composite;

    ReferenceDeserializer(ValueDeserializer<?> whole, EntityMappingType entity, boolean nested) {
        super(whole);
        this.entity = entity;
        this.nested = nested;
        this.composite = entity.getIdentifierMapping() instanceof CompositeIdentifierMapping;
        this.idType = entity.getIdentifierMapping() instanceof CompositeIdentifierMapping id
                ? id.getMappedIdEmbeddableTypeDescriptor().getJavaType().getJavaTypeClass()
                : entity.getIdentifierMapping().getJavaType().getJavaTypeClass();
    }

    @Override
    protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> whole) {
        return new ReferenceDeserializer(whole, entity, nested);
    }

    @Override
    public ValueDeserializer<?> createContextual(DeserializationContext context, @Nullable BeanProperty property) {
        ValueDeserializer<?> whole =
                context.handleSecondaryContextualization(_delegatee, property, context.constructType(handledType()));
        // A polymorphic document's subclass is looked up with no property, like the document itself.
        return new ReferenceDeserializer(whole, entity, property != null);
    }

    @Override
    public Object deserialize(JsonParser parser, DeserializationContext context) {
        return isId(parser) ? standIn(parser, context) : super.deserialize(parser, context);
    }

    @Override
    public Object deserializeWithType(JsonParser parser, DeserializationContext context, TypeDeserializer types) {
        return isId(parser) ? standIn(parser, context) : super.deserializeWithType(parser, context, types);
    }

    private boolean isId(JsonParser parser) {
        JsonToken token = parser.currentToken();
        boolean objectId = composite || idType.isRecord();
        return nested && (token.isScalarValue() || (objectId && token == JsonToken.START_OBJECT));
    }

    private Object standIn(JsonParser parser, DeserializationContext context) {
        return Entities.withIdOnly(entity, context.readValue(parser, idType));
    }
}
