package io.sleepsync.wire;

import io.sleepsync.wire.Delta.Graph;
import io.sleepsync.wire.Delta.Term;
import io.sleepsync.wire.Delta.Triple;
import java.io.ByteArrayOutputStream;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.BiConsumer;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * Writes the bodies that one subscriber is sent.
 *
 * @param feed the path that a {@code changes} body names
 */
public record DeltaBodies(String feed, DeltaFormat format, Differences kind) {

    /** Keeps numbers exact, and takes documents of any size, since they come from our own journal. */
    static final JsonMapper JSON = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(Integer.MAX_VALUE)
                            .maxNumberLength(Integer.MAX_VALUE)
                            .maxNameLength(Integer.MAX_VALUE)
                            .build())
                    .build())
            .enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
            .build();

    /**
     * A {@code typed-triples} body has room for one query, so it must not be given several SPARQL updates.
     *
     * @param resync whether the receiver is to drop its copy before it applies this body
     */
    public byte[] write(List<Delta> deltas, boolean resync) {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        try (JsonGenerator json = JSON.createGenerator(body)) {
            switch (format) {
                case CHANGES -> writeChanges(json, deltas, resync);
                case TRIPLES -> writeTriples(json, deltas);
                case TYPED_TRIPLES -> writeTypedTriples(json, deltas);
            }
        }
        return body.toByteArray();
    }

    private void writeChanges(JsonGenerator json, List<Delta> deltas, boolean resync) {
        json.writeStartObject();
        json.writeStringProperty("feed", feed);
        if (resync) {
            json.writeBooleanProperty("resync", true);
        }
        json.writeArrayPropertyStart("changes");
        deltas.forEach(delta -> delta.writeChange(json));
        json.writeEndArray();
        json.writeEndObject();
    }

    private static void writeTriples(JsonGenerator json, List<Delta> deltas) {
        json.writeStartArray();
        for (Graph graph : graphs(deltas)) {
            json.writeStartObject();
            json.writeStringProperty("graph", graph.name());
            json.writeObjectPropertyStart("delta");
            writeSides(json, graph, (out, term) -> out.writeString(term.value()));
            json.writeEndObject();
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private void writeTypedTriples(JsonGenerator json, List<Delta> deltas) {
        String query = deltas.isEmpty() ? "" : deltas.get(0).query();
        json.writeStartObject();
        json.writeStringProperty("query", URLEncoder.encode(query, StandardCharsets.UTF_8));
        writeTypedDelta(json, graphs(deltas), kind);
        json.writeEndObject();
    }

    static void writeTypedDelta(JsonGenerator json, List<Graph> graphs, Differences kind) {
        json.writeArrayPropertyStart("delta");
        for (Graph graph : graphs) {
            json.writeStartObject();
            json.writeStringProperty("type", kind.label());
            json.writeStringProperty("graph", graph.name());
            writeSides(json, graph, DeltaBodies::writeTypedTerm);
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private static List<Graph> graphs(List<Delta> deltas) {
        return deltas.stream().flatMap(delta -> delta.graphs().stream()).toList();
    }

    private static void writeSides(JsonGenerator json, Graph graph, BiConsumer<JsonGenerator, Term> terms) {
        writeSide(json.writeName("inserts"), graph.inserts(), terms);
        writeSide(json.writeName("deletes"), graph.deletes(), terms);
    }

    private static void writeSide(JsonGenerator json, List<Triple> triples, BiConsumer<JsonGenerator, Term> terms) {
        json.writeStartArray();
        for (Triple triple : triples) {
            json.writeStartObject();
            terms.accept(json.writeName("s"), triple.subject());
            terms.accept(json.writeName("p"), triple.predicate());
            terms.accept(json.writeName("o"), triple.object());
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private static void writeTypedTerm(JsonGenerator json, Term term) {
        json.writeStartObject();
        json.writeStringProperty("value", term.value());
        json.writeStringProperty("type", term.type());
        if (term.lang() != null) {
            json.writeStringProperty("lang", term.lang());
        }
        if (term.datatype() != null) {
            json.writeStringProperty("datatype", term.datatype());
        }
        json.writeEndObject();
    }
}
