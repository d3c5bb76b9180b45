package io.sleepsync.sparql;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.jena.irix.IRIx;
import org.apache.jena.shared.JenaException;
import org.apache.jena.sparql.lang.arq.javacc.ARQParser;
import org.apache.jena.sparql.lang.arq.javacc.ParseException;
import org.apache.jena.sparql.lang.arq.javacc.TokenMgrError;
import org.apache.jena.sparql.modify.UpdateRequestSink;
import org.apache.jena.sparql.modify.UsingList;
import org.apache.jena.sparql.modify.UsingUpdateSink;
import org.apache.jena.update.UpdateRequest;

/** Jena's parser, in the grammar that does not recurse once per triple. */
final class UpdateParser extends ARQParser {

    private static final Pattern SCHEME = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]*:");

    private UpdateParser(UpdateTokens tokens) {
        super(tokens);
    }

    /** The dataset is the one that the protocol's {@code using-graph-uri} parameters give. */
    static List<Operation> parse(String text, UsingList dataset) {
        UpdateTokens tokens = new UpdateTokens(text);
        UpdateRequest request = new UpdateRequest();
        UpdateParser parser = new UpdateParser(tokens);
        parser.setUpdate(request, new UsingUpdateSink(new UpdateRequestSink(request), dataset));
        try {
            parser.UpdateUnit();
        } catch (ParseException | TokenMgrError | JenaException e) {
            throw Refusal.badRequest("The update is not valid SPARQL: " + e.getMessage());
        }
        String base = request.getBaseURI() == null ? "" : "BASE <" + request.getBaseURI() + "> ";
        return IntStream.range(0, request.getOperations().size())
                .mapToObj(i -> new Operation(
                        request.getOperations().get(i), tokens.sources().get(i), base))
                .toList();
    }

    /** Resolving is most of a parser's time, and leaves an absolute IRI without dot segments as it is. */
    @Override
    protected String resolveIRI(String iri, int line, int column) {
        Terms.checked(iri);
        if (iri.startsWith("http://") || SCHEME.matcher(iri).lookingAt()) {
            return iri.contains("/.") ? IRIx.create(iri).resolve(iri).str() : iri;
        }
        if (getPrologue().getBase() == null || iri.startsWith("_:")) {
            throw Refusal.badRequest(
                    "<" + iri + "> in line " + line + " is not an absolute IRI. Write it in full, or declare a BASE.");
        }
        return super.resolveIRI(iri, line, column);
    }
}
