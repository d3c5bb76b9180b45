package io.sleepsync.sparql;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.apache.jena.graph.Node;
import org.apache.jena.graph.NodeFactory;
import org.apache.jena.sparql.modify.UsingList;

/**
 * A call in any form of the SPARQL 1.1 Protocol.
 *
 * @param direct whether the text was the request's body
 * @param parameters those of the URL and the form
 */
record SparqlRequest(String text, boolean isUpdate, boolean direct, Map<String, List<String>> parameters) {

    static SparqlRequest read(HttpServletRequest request, int maxBytes) throws IOException {
        boolean post = request.getMethod().equals("POST");
        if (!post && !request.getMethod().equals("GET") && !request.getMethod().equals("HEAD")) {
            throw new Refusal(405, "method_not_allowed", "Use GET or POST.");
        }
        if (request.getContentLengthLong() > maxBytes) {
            throw tooLarge(maxBytes);
        }
        String type = mediaType(request);
        boolean direct = post && isDirect(type);
        if (post && !direct && !type.isEmpty() && !type.equals(TripleStore.FORM)) {
            throw new Refusal(
                    415,
                    "unsupported_media_type",
                    "Send " + TripleStore.QUERY + ", " + TripleStore.UPDATE + " or " + TripleStore.FORM + ".");
        }
        Map<String, List<String>> parameters = parameters(request);
        List<String> texts = new ArrayList<>(parameters.getOrDefault("query", List.of()));
        texts.addAll(parameters.getOrDefault("update", List.of()));
        if (direct) {
            texts.add(body(request, maxBytes));
        }
        if (texts.size() != 1) {
            throw Refusal.badRequest("Send exactly one query or update: as the parameter query or update, or as a body"
                    + " of type " + TripleStore.QUERY + " or " + TripleStore.UPDATE + ".");
        }
        // Some stores run an update that is sent as a query, which would then pass unnoticed.
        boolean update = parameters.containsKey("update")
                || (direct && type.equals(TripleStore.UPDATE))
                || UpdateTokens.isUpdate(texts.get(0));
        if (update && !post) {
            throw new Refusal(405, "method_not_allowed", "Send updates with POST.");
        }
        return new SparqlRequest(texts.get(0), update, direct, parameters);
    }

    static String mediaType(HttpServletRequest request) {
        String contentType = Objects.requireNonNullElse(request.getContentType(), "");
        return contentType.split(";", 2)[0].strip().toLowerCase(Locale.ROOT);
    }

    static boolean isDirect(String mediaType) {
        return mediaType.equals(TripleStore.QUERY) || mediaType.equals(TripleStore.UPDATE);
    }

    String encodedParameters() {
        StringJoiner encoded = new StringJoiner("&");
        parameters.forEach((name, values) -> values.forEach(
                value -> encoded.add(URLEncoder.encode(name, UTF_8) + "=" + URLEncoder.encode(value, UTF_8))));
        return encoded.toString();
    }

    UsingList dataset() {
        UsingList dataset = new UsingList();
        dataset.addAllUsing(graphs("using-graph-uri"));
        dataset.addAllUsingNamed(graphs("using-named-graph-uri"));
        return dataset;
    }

    private List<Node> graphs(String parameter) {
        return parameters.getOrDefault(parameter, List.of()).stream()
                .map(Terms::checked)
                .map(NodeFactory::createURI)
                .toList();
    }

    private static Map<String, List<String>> parameters(HttpServletRequest request) {
        Map<String, List<String>> parameters = new LinkedHashMap<>();
        try {
            request.getParameterMap().forEach((name, values) -> parameters.put(name, List.of(values)));
        } catch (IllegalStateException e) {
            throw Refusal.badRequest("The parameters are badly encoded, or the form is larger than the server allows"
                    + " (server.tomcat.max-http-form-post-size). A body of type " + TripleStore.UPDATE
                    + " needs no encoding.");
        }
        // These are meant for the app, not for the store.
        parameters.keySet().removeAll(List.of("access_token", "_csrf"));
        return parameters;
    }

    private static String body(HttpServletRequest request, int maxBytes) throws IOException {
        byte[] body = request.getInputStream().readNBytes(maxBytes);
        if (request.getInputStream().read() != -1) {
            throw tooLarge(maxBytes);
        }
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(body)).toString();
        } catch (CharacterCodingException e) {
            throw Refusal.badRequest("The body is not UTF-8.");
        }
    }

    private static Refusal tooLarge(int maxBytes) {
        return new Refusal(
                413,
                "too_large",
                "The request is larger than " + maxBytes + " bytes. Split it, or raise sleep.sparql.max-request-size.");
    }
}
