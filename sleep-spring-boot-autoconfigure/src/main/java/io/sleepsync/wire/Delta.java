package io.sleepsync.wire;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** One write, as a subscriber is told of it. */
public sealed interface Delta permits DocumentDelta, GraphDelta {

    /** Writes its element of the {@code changes} format. */
    void writeChange(JsonGenerator json);

    /** Its triples. */
    List<Graph> graphs();

    /** The SPARQL update behind it; empty for an entity's write. */
    String query();

    /** The triples that one write added to a graph and took from it. */
    record Graph(String name, List<Triple> inserts, List<Triple> deletes) {}

    record Triple(Term subject, Term predicate, Term object) {}

    /** An RDF term, named as in SPARQL's JSON results. */
    record Term(
            String value,
            String type,
            @Nullable String lang,
            @Nullable String datatype) {}
}
