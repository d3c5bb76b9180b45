package io.sleepsync.wire;

import io.sleepsync.wire.Difference.ArrayKind;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The write of one row. */
public final class DocumentDelta implements Delta {

    /**
     * Which row was written.
     *
     * @param graph the feed's path, with the values of the row's partition filled in
     * @param partition those values, after the tenant if there is one; empty if they need not be told
     */
    public record Row(long seq, String graph, List<String> partition, String id, boolean deleted) {}

    private final Row row;
    private final Difference difference;
    private final @Nullable ObjectNode document;

    private DocumentDelta(Row row, Difference difference, @Nullable ObjectNode document) {
        this.row = row;
        this.difference = difference;
        this.document = document;
    }

    /** A null stands for no document: none before an insert, none after a delete. */
    public static DocumentDelta between(
            Row row, byte @Nullable [] before, byte @Nullable [] after, Differences kind, DeltaFormat format) {
        ObjectNode old = parse(before);
        ObjectNode now = parse(after);
        ArrayKind arrays = format == DeltaFormat.CHANGES ? ArrayKind.LISTS : ArrayKind.SETS;
        Difference difference = kind == Differences.EFFECTIVE
                ? Difference.effective(old, now, arrays)
                : Difference.potential(old, now, arrays);
        if (format == DeltaFormat.CHANGES && before != null && after != null) {
            difference.addBlanks(old, now);
        }
        return new DocumentDelta(row, difference, after == null ? null : now);
    }

    /** Deletes all of {@code before} and inserts all of {@code after}, for a receiver that may have either. */
    public static DocumentDelta replacing(Row row, byte @Nullable [] before, byte @Nullable [] after) {
        ObjectNode now = parse(after);
        return new DocumentDelta(row, Difference.replacement(parse(before), now), after == null ? null : now);
    }

    /** A write of which only the id may be told. The id stands in for the fields, or no triple would name the row. */
    public static DocumentDelta idOnly(Row row) {
        ObjectNode id = parse(null).put("id", row.id());
        ObjectNode none = parse(null);
        return new DocumentDelta(row, row.deleted() ? new Difference(none, id) : new Difference(id, none), null);
    }

    public boolean isEmpty() {
        return difference.isEmpty();
    }

    @Override
    public void writeChange(JsonGenerator json) {
        json.writeStartObject();
        json.writeNumberProperty("seq", row.seq());
        json.writeStringProperty("id", row.id());
        if (!row.partition().isEmpty()) {
            json.writePOJOProperty("partition", row.partition());
        }
        json.writeBooleanProperty("deleted", row.deleted());
        json.writeName("inserts").writeTree(difference.inserts());
        json.writeName("deletes").writeTree(difference.deletes());
        if (document != null) {
            json.writeName("doc").writeTree(document);
        }
        json.writeEndObject();
    }

    @Override
    public List<Graph> graphs() {
        Term subject = new Term(row.graph() + "/" + segment(row.id()), "uri", null, null);
        return List.of(
                new Graph(row.graph(), triples(subject, difference.inserts()), triples(subject, difference.deletes())));
    }

    @Override
    public String query() {
        return "";
    }

    /** Encodes a value as one segment of a path. */
    public static String segment(String value) {
        return URLEncoder.encode(value, StandardCharsets.UTF_8).replace("+", "%20");
    }

    private static List<Triple> triples(Term subject, ObjectNode fields) {
        List<Triple> triples = new ArrayList<>();
        for (Map.Entry<String, JsonNode> field : fields.properties()) {
            Term predicate = new Term(field.getKey(), "uri", null, null);
            Iterable<JsonNode> values = field.getValue().isArray() ? field.getValue() : List.of(field.getValue());
            for (JsonNode value : values) {
                if (!value.isNull()) {
                    String text = value.isString() ? value.stringValue() : DeltaBodies.JSON.writeValueAsString(value);
                    triples.add(new Triple(subject, predicate, new Term(text, "literal", null, null)));
                }
            }
        }
        return triples.stream().distinct().toList();
    }

    private static ObjectNode parse(byte @Nullable [] document) {
        return document == null
                ? DeltaBodies.JSON.createObjectNode()
                : (ObjectNode) DeltaBodies.JSON.readTree(document);
    }
}
