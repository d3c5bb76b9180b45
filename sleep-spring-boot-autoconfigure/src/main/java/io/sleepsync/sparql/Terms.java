package io.sleepsync.sparql;

import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.jena.atlas.lib.EscapeStr;
import org.apache.jena.datatypes.xsd.XSDDatatype;
import org.apache.jena.graph.Node;
import org.apache.jena.riot.out.NodeFmtLib;
import org.apache.jena.sparql.core.Quad;

/** Writes RDF terms as SPARQL. Terms may be computed from users' text, so none that could break out is written. */
final class Terms {

    /** Jena has several names for the default graph; our quads use only this one. */
    static final Node DEFAULT_GRAPH = Quad.defaultGraphIRI;

    private static final Pattern LANGUAGE = Pattern.compile("[a-zA-Z]++(-[a-zA-Z0-9]++)*+");

    private static final Pattern SCHEME = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]*:");
    private static final Pattern DOT_SEGMENT = Pattern.compile("[^?#]*/\\.\\.?([/?#]|$)");

    private Terms() {}

    static List<Node> of(Quad quad) {
        return List.of(quad.getGraph(), quad.getSubject(), quad.getPredicate(), quad.getObject());
    }

    static boolean hasBlank(Quad quad) {
        return quad.getSubject().isBlank() || quad.getObject().isBlank();
    }

    /** Whether the term is a literal with a datatype other than a string's, with or without a language. */
    static boolean isTyped(Node term) {
        return term.isLiteral()
                && term.getLiteralLanguage().isEmpty()
                && !XSDDatatype.XSDstring.getURI().equals(term.getLiteralDatatypeURI());
    }

    static boolean isWritable(Quad quad) {
        return isWritable(quad.getGraph())
                && isWritable(quad.getSubject())
                && isWritable(quad.getPredicate())
                && isWritable(quad.getObject());
    }

    /** For IRIs that end up in a query which Jena writes, since it does not escape them. */
    static String checked(String iri) {
        if (!hasLegalCharacters(iri)) {
            throw illegal("<" + iri + ">");
        }
        return iri;
    }

    static int length(Node term) {
        if (term.isURI()) {
            return term.getURI().length();
        }
        return term.isLiteral() ? term.getLiteralLexicalForm().length() : 0;
    }

    static boolean isAbsolute(String iri) {
        return iri.startsWith("http://") || SCHEME.matcher(iri).lookingAt();
    }

    static boolean hasDotSegment(String iri) {
        return iri.contains("/.") && DOT_SEGMENT.matcher(iri).lookingAt();
    }

    static String text(Node term) {
        if (!isWritable(term)) {
            throw illegal(NodeFmtLib.strNT(term));
        }
        if (term.isURI()) {
            return "<" + term.getURI() + ">";
        }
        if (!term.isLiteral()) {
            return NodeFmtLib.strNT(term);
        }
        String quoted = '"' + EscapeStr.stringEsc(term.getLiteralLexicalForm()) + '"';
        if (isTyped(term)) {
            return quoted + "^^<" + term.getLiteralDatatypeURI() + ">";
        }
        return term.getLiteralLanguage().isEmpty() ? quoted : quoted + "@" + term.getLiteralLanguage();
    }

    /** A graph pattern in which each {@link Node#ANY} is the variable ?g, ?s, ?p or ?o. */
    static String pattern(Quad quad) {
        String triple = orVariable(quad.getSubject(), "?s") + " " + orVariable(quad.getPredicate(), "?p") + " "
                + orVariable(quad.getObject(), "?o") + " .";
        return quad.isDefaultGraph() ? triple : "GRAPH " + orVariable(quad.getGraph(), "?g") + " { " + triple + " }";
    }

    /** The braces and content of an INSERT DATA or DELETE DATA. */
    static String data(Collection<Quad> quads) {
        StringBuilder out = new StringBuilder("{\n");
        Node open = DEFAULT_GRAPH;
        for (Quad quad : quads) {
            if (!quad.getGraph().equals(open)) {
                out.append(open.equals(DEFAULT_GRAPH) ? "" : "}\n");
                out.append(quad.isDefaultGraph() ? "" : "GRAPH " + text(quad.getGraph()) + " {\n");
                open = quad.getGraph();
            }
            out.append(text(quad.getSubject())).append(' ');
            out.append(text(quad.getPredicate())).append(' ');
            out.append(text(quad.getObject())).append(" .\n");
        }
        return out.append(open.equals(DEFAULT_GRAPH) ? "}" : "}}").toString();
    }

    private static Refusal illegal(String term) {
        return Refusal.indescribable(term + " is not a legal term in SPARQL 1.1.");
    }

    private static String orVariable(Node term, String variable) {
        return Node.ANY.equals(term) ? variable : text(term);
    }

    private static boolean isWritable(Node term) {
        if (!term.isLiteral()) {
            return term.isURI() ? isWritableIri(term.getURI()) : term.isBlank();
        }
        String language = term.getLiteralLanguage();
        return language.isEmpty()
                ? isWritableIri(term.getLiteralDatatypeURI())
                : LANGUAGE.matcher(language).matches();
    }

    /** The store's parser would resolve a relative IRI, or one with dot segments, and so read another one. */
    private static boolean isWritableIri(String iri) {
        return hasLegalCharacters(iri) && isAbsolute(iri) && !hasDotSegment(iri);
    }

    private static boolean hasLegalCharacters(String iri) {
        for (int i = 0; i < iri.length(); i++) {
            char c = iri.charAt(i);
            if (c <= ' '
                    || c == '<'
                    || c == '>'
                    || c == '"'
                    || c == '\\'
                    || c == '^'
                    || c == '`'
                    || (c >= '{' && c <= '}')) {
                return false;
            }
        }
        return true;
    }
}
