package io.sleepsync.sparql;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.jena.graph.Node;
import org.apache.jena.riot.out.NodeFmtLib;
import org.apache.jena.sparql.core.Quad;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.util.ByteArrayBuilder;
import tools.jackson.databind.json.JsonMapper;

/** Writes the content of a journal entry: the update's text, and both kinds of differences per graph. */
final class EntryWriter {

    private final JsonGenerator json;

    private EntryWriter(JsonGenerator json) {
        this.json = json;
    }

    static byte[] write(String query, Differences potential, Differences effective) {
        ByteArrayBuilder out = new ByteArrayBuilder();
        try (JsonGenerator json = JsonMapper.shared().createGenerator(out)) {
            EntryWriter writer = new EntryWriter(json);
            json.writeStartObject().writeStringProperty("query", query);
            writer.graphs("potential", potential);
            writer.graphs("effective", effective);
            json.writeEndObject();
        }
        return out.toByteArray();
    }

    private void graphs(String name, Differences all) {
        Map<Node, Differences> perGraph = new LinkedHashMap<>();
        Function<Quad, Differences> of = quad -> perGraph.computeIfAbsent(
                quad.getGraph(), graph -> new Differences(new ArrayList<>(), new ArrayList<>()));
        all.inserts().forEach(quad -> of.apply(quad).inserts().add(quad));
        all.deletes().forEach(quad -> of.apply(quad).deletes().add(quad));
        json.writeArrayPropertyStart(name);
        perGraph.forEach((graph, differences) -> {
            if (!graph.isURI()) {
                throw Refusal.indescribable("The update writes to a graph whose name is a blank node. Use an IRI.");
            }
            if (Quad.isUnionGraph(graph)) {
                throw Refusal.indescribable("The update writes to Jena's union graph. Name the graphs themselves.");
            }
            json.writeStartObject().writeStringProperty("graph", Quad.isDefaultGraph(graph) ? "" : graph.getURI());
            triples("inserts", differences.inserts());
            triples("deletes", differences.deletes());
            json.writeEndObject();
        });
        json.writeEndArray();
    }

    private void triples(String name, Collection<Quad> quads) {
        json.writeArrayPropertyStart(name);
        for (Quad quad : quads) {
            json.writeStartObject();
            term("s", quad.getSubject());
            term("p", quad.getPredicate());
            term("o", quad.getObject());
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private void term(String name, Node term) {
        json.writeObjectPropertyStart(name);
        if (term.isURI()) {
            json.writeStringProperty("value", term.getURI()).writeStringProperty("type", "uri");
        } else if (term.isBlank()) {
            json.writeStringProperty("value", term.getBlankNodeLabel()).writeStringProperty("type", "bnode");
        } else if (term.isLiteral() && term.getLiteralBaseDirection() == null) {
            json.writeStringProperty("value", term.getLiteralLexicalForm()).writeStringProperty("type", "literal");
            if (Terms.isTyped(term)) {
                json.writeStringProperty("datatype", term.getLiteralDatatypeURI());
            } else if (!term.getLiteralLanguage().isEmpty()) {
                json.writeStringProperty("lang", term.getLiteralLanguage());
            }
        } else {
            throw Refusal.indescribable(NodeFmtLib.strNT(term) + " is RDF 1.2, which notifications cannot express.");
        }
        json.writeEndObject();
    }
}
