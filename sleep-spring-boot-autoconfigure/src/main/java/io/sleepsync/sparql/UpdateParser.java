package io.sleepsync.sparql;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.jena.graph.Node;
import org.apache.jena.irix.IRIx;
import org.apache.jena.shared.JenaException;
import org.apache.jena.sparql.lang.arq.javacc.ARQParser;
import org.apache.jena.sparql.lang.arq.javacc.ParseException;
import org.apache.jena.sparql.lang.arq.javacc.TokenMgrError;
import org.apache.jena.sparql.modify.UpdateRequestSink;
import org.apache.jena.sparql.modify.UsingList;
import org.apache.jena.sparql.modify.UsingUpdateSink;
import org.apache.jena.sparql.syntax.TripleCollector;
import org.apache.jena.update.UpdateRequest;

/** Jena's parser, in the grammar that does not recurse once per triple. */
final class UpdateParser extends ARQParser {

    private final Budget.Tally triples;
    private final List<String> bases = new ArrayList<>();

    private UpdateParser(UpdateTokens tokens, Budget budget) {
        super(tokens);
        this.triples = budget.tally();
    }

    /** The dataset is the one that the protocol's {@code using-graph-uri} parameters give. */
    static List<Operation> parse(String text, UsingList dataset, Budget budget) {
        UpdateTokens tokens = new UpdateTokens(text, clauses(dataset));
        UpdateRequest request = new UpdateRequest();
        UpdateParser parser = new UpdateParser(tokens, budget);
        parser.setUpdate(request, new UsingUpdateSink(new UpdateRequestSink(request), dataset));
        try {
            parser.UpdateUnit();
        } catch (ParseException | TokenMgrError | JenaException e) {
            throw Refusal.badRequest("The update is not valid SPARQL: " + e.getMessage());
        }
        return IntStream.range(0, request.getOperations().size())
                .mapToObj(i -> new Operation(
                        request.getOperations().get(i), tokens.sources().get(i), parser.bases.get(i)))
                .toList();
    }

    private static String clauses(UsingList dataset) {
        StringBuilder clauses = new StringBuilder();
        dataset.getUsing().forEach(graph -> clauses.append("USING " + Terms.text(graph) + " "));
        dataset.getUsingNamed().forEach(graph -> clauses.append("USING NAMED " + Terms.text(graph) + " "));
        return clauses.toString();
    }

    @Override
    protected void finishUpdateOperation() {
        String base = getPrologue().getBaseURI();
        bases.add(base == null ? "" : "BASE <" + base + "> ");
    }

    @Override
    protected void insert(TripleCollector target, int index, Node subject, Node predicate, Node object) {
        triples.add(List.of(subject, predicate, object));
        super.insert(target, index, subject, predicate, object);
    }

    /** Resolving is most of a parser's time, and leaves an absolute IRI without dot segments as it is. */
    @Override
    protected String resolveIRI(String iri, int line, int column) {
        Terms.checked(iri);
        if (Terms.isAbsolute(iri)) {
            return Terms.hasDotSegment(iri) ? IRIx.create(iri).resolve(iri).str() : iri;
        }
        if (getPrologue().getBase() == null || iri.startsWith("_:")) {
            throw Refusal.badRequest(
                    "<" + iri + "> in line " + line + " is not an absolute IRI. Write it in full, or declare a BASE.");
        }
        return super.resolveIRI(iri, line, column);
    }
}
