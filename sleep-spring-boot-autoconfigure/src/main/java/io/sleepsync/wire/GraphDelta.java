package io.sleepsync.wire;

import java.util.List;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JsonNode;

/** One SPARQL update. */
public record GraphDelta(long seq, Differences kind, String query, List<Graph> graphs) implements Delta {

    /** Reads the journal entry of an update, which lists its graphs under both kinds of differences. */
    public static GraphDelta parse(long seq, byte[] entry, Differences kind) {
        JsonNode update = DeltaBodies.JSON.readTree(entry);
        List<Graph> graphs = update.path(kind.label())
                .valueStream()
                .map(graph -> new Graph(
                        graph.path("graph").asString(), triples(graph.path("inserts")), triples(graph.path("deletes"))))
                .toList();
        return new GraphDelta(seq, kind, update.path("query").asString(), graphs);
    }

    @Override
    public void writeChange(JsonGenerator json) {
        json.writeStartObject();
        json.writeNumberProperty("seq", seq);
        json.writeStringProperty("query", query);
        DeltaBodies.writeTypedDelta(json, graphs, kind);
        json.writeEndObject();
    }

    private static List<Triple> triples(JsonNode triples) {
        return triples.valueStream()
                .map(triple -> new Triple(term(triple.path("s")), term(triple.path("p")), term(triple.path("o"))))
                .toList();
    }

    private static Term term(JsonNode term) {
        return new Term(
                term.path("value").asString(),
                term.path("type").asString(),
                term.path("lang").stringValue(null),
                term.path("datatype").stringValue(null));
    }
}
