package io.sleepsync.jpa;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.hibernate.metamodel.mapping.AttributeMapping;
import org.hibernate.metamodel.mapping.BasicValuedModelPart;
import org.hibernate.metamodel.mapping.CompositeIdentifierMapping;
import org.hibernate.metamodel.mapping.EmbeddableMappingType;
import org.hibernate.metamodel.mapping.EmbeddableValuedModelPart;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.metamodel.mapping.EntityValuedModelPart;
import org.hibernate.metamodel.mapping.JdbcMapping;
import org.hibernate.metamodel.mapping.ModelPart;
import org.hibernate.type.descriptor.converter.spi.BasicValueConverter;
import org.hibernate.type.descriptor.java.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;

/**
 * Converts an entity's ids to text and back. A composite id is a JSON array of its attributes in alphabetical order,
 * with whole numbers as numbers and all else as strings.
 */
interface IdCodec {

    String format(Object id);

    /** Throws a runtime exception if the text is no such id. */
    Object parse(String text);

    /** This value as an element of a composite id. */
    default JsonNode element(Object value) {
        return JsonNodeFactory.instance.stringNode(format(value));
    }

    static IdCodec of(EntityMappingType entity) {
        return ofPart(entity.getIdentifierMapping());
    }

    private static IdCodec ofPart(ModelPart part) {
        if (part instanceof CompositeIdentifierMapping composite) {
            return Composite.of(composite.getMappedIdEmbeddableTypeDescriptor());
        }
        if (part instanceof EmbeddableValuedModelPart embedded) {
            return Composite.of(embedded.getEmbeddableTypeDescriptor());
        }
        if (part instanceof EntityValuedModelPart association) {
            return new Reference(association.getEntityMappingType(), of(association.getEntityMappingType()));
        }
        return ofBasic(((BasicValuedModelPart) part).getJdbcMapping());
    }

    @SuppressWarnings("unchecked")
    private static IdCodec ofBasic(JdbcMapping mapping) {
        JavaType<Object> type = (JavaType<Object>) mapping.getMappedJavaType();
        BasicValueConverter<Object, Object> converter =
                (BasicValueConverter<Object, Object>) mapping.getValueConverter();
        if (converter != null && !type.getJavaTypeClass().isEnum()) {
            // An app's own id class has no text form that we could rely on, but its column value has.
            JavaType<Object> column = converter.getRelationalJavaType();
            return new Basic(
                    id -> column.toString(converter.toRelationalValue(id)),
                    text -> converter.toDomainValue(column.fromString(text)));
        }
        if (UUID.class.equals(type.getJavaTypeClass())) {
            return new Basic(Object::toString, UUID::fromString);
        }
        return new Basic(type::toString, type::fromString);
    }

    /** An id of one column. */
    record Basic(Function<Object, String> formatter, Function<String, Object> parser) implements IdCodec {

        @Override
        public String format(Object id) {
            return formatter.apply(id);
        }

        @Override
        public Object parse(String text) {
            return parser.apply(text);
        }

        @Override
        public JsonNode element(Object value) {
            return value instanceof Long || value instanceof Integer || value instanceof Short
                    ? JsonNodeFactory.instance.numberNode(((Number) value).longValue())
                    : IdCodec.super.element(value);
        }
    }

    /** An association inside a composite id, which stands for the id of its target. */
    record Reference(EntityMappingType target, IdCodec targetId) implements IdCodec {

        @Override
        public String format(Object entity) {
            return targetId.format(Entities.idOf(target, entity));
        }

        @Override
        public Object parse(String text) {
            return Entities.withIdOnly(target, targetId.parse(text));
        }

        @Override
        public JsonNode element(Object entity) {
            return targetId.element(Entities.idOf(target, entity));
        }
    }

    /**
     * An {@code @EmbeddedId} or {@code @IdClass}.
     *
     * @param positions where each of {@code parts} stands among Hibernate's values of the id
     */
    record Composite(EmbeddableMappingType type, List<Integer> positions, List<IdCodec> parts) implements IdCodec {

        static Composite of(EmbeddableMappingType type) {
            List<Integer> positions = IntStream.range(0, type.getNumberOfAttributeMappings())
                    .boxed()
                    .sorted(Comparator.comparing(
                            i -> type.getAttributeMapping(i).getAttributeName()))
                    .toList();
            List<IdCodec> parts = new ArrayList<>();
            for (int position : positions) {
                AttributeMapping attribute = type.getAttributeMapping(position);
                parts.add(ofPart(attribute));
            }
            return new Composite(type, positions, parts);
        }

        @Override
        public String format(Object id) {
            return element(id).toString();
        }

        @Override
        public JsonNode element(Object id) {
            ArrayNode array = JsonNodeFactory.instance.arrayNode();
            Object[] values = type.getValues(id);
            for (int i = 0; i < parts.size(); i++) {
                array.add(parts.get(i).element(values[positions.get(i)]));
            }
            return array;
        }

        @Override
        public Object parse(String text) {
            JsonNode array = JsonMapper.shared().readTree(text);
            if (!array.isArray() || array.size() != parts.size()) {
                throw new IllegalArgumentException(
                        "A composite id must be a JSON array of " + parts.size() + " values");
            }
            Object[] values = new Object[parts.size()];
            for (int i = 0; i < parts.size(); i++) {
                JsonNode value = array.get(i);
                values[positions.get(i)] = parts.get(i).parse(value.isArray() ? value.toString() : value.asString());
            }
            return type.getRepresentationStrategy().getInstantiator().instantiate(() -> values);
        }
    }
}
