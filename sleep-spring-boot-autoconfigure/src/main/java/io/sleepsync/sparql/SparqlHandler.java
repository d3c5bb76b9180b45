package io.sleepsync.sparql;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.util.Collections;
import java.util.List;
import org.springframework.web.HttpRequestHandler;
import tools.jackson.databind.json.JsonMapper;

/** Serves the SPARQL 1.1 Protocol. The caller's cookies and credentials never reach the store. */
public final class SparqlHandler implements HttpRequestHandler {

    private static final List<String> REQUEST_HEADERS =
            List.of("Accept", "Accept-Charset", "Accept-Encoding", "Accept-Language");
    private static final List<String> RESPONSE_HEADERS = List.of(
            "Content-Type",
            "Content-Length",
            "Content-Encoding",
            "Content-Language",
            "Content-Disposition",
            "Retry-After",
            "Vary");

    private record ErrorBody(String error, String reason) {}

    private final TripleStore store;
    private final Updates updates;
    private final int maxBytes;

    public SparqlHandler(TripleStore store, Updates updates, int maxBytes) {
        this.store = store;
        this.updates = updates;
        this.maxBytes = maxBytes;
    }

    /** Another site can make a browser post a form, but only with an Origin, and cannot choose a SPARQL media type. */
    public static boolean cannotBeForged(HttpServletRequest request) {
        return SparqlRequest.isDirect(SparqlRequest.mediaType(request)) || request.getHeader("Origin") == null;
    }

    @Override
    public void handleRequest(HttpServletRequest request, HttpServletResponse response) throws IOException {
        try {
            SparqlRequest call = SparqlRequest.read(request, maxBytes);
            if (call.isUpdate()) {
                HttpResponse<byte[]> answer = updates.run(call.text(), call.dataset());
                copyHead(answer, response);
                response.getOutputStream().write(answer.body());
            } else {
                relay(store.stream(forStore(call, request)), response);
            }
        } catch (Refusal refusal) {
            refuse(response, refusal);
        } catch (StackOverflowError e) {
            refuse(response, Refusal.badRequest("The update is nested too deeply. Nothing was written."));
        }
    }

    private HttpRequest forStore(SparqlRequest call, HttpServletRequest request) {
        HttpRequest.Builder query;
        if (call.direct()) {
            query = store.queryRequest(call.encodedParameters())
                    .header("Content-Type", TripleStore.QUERY)
                    .POST(BodyPublishers.ofString(call.text()));
        } else if (request.getMethod().equals("POST")) {
            query = store.queryRequest("")
                    .header("Content-Type", TripleStore.FORM)
                    .POST(BodyPublishers.ofString(call.encodedParameters()));
        } else {
            query = store.queryRequest(call.encodedParameters());
        }
        for (String name : REQUEST_HEADERS) {
            Collections.list(request.getHeaders(name)).forEach(value -> query.header(name, value));
        }
        return query.build();
    }

    private static void relay(HttpResponse<InputStream> answer, HttpServletResponse response) throws IOException {
        try (InputStream body = answer.body()) {
            copyHead(answer, response);
            body.transferTo(response.getOutputStream());
        } catch (Refusal e) {
            // The server then drops the connection, which alone tells a client that a CSV or N-Triples body is cut.
            response.flushBuffer();
            throw new IllegalStateException("The answer to a SPARQL query broke off. " + e.reason());
        }
    }

    private static void copyHead(HttpResponse<?> answer, HttpServletResponse response) {
        response.setStatus(answer.statusCode());
        for (String name : RESPONSE_HEADERS) {
            answer.headers().allValues(name).forEach(value -> response.addHeader(name, value));
        }
        // A store can be made to answer in HTML, which must not run as a page of the app.
        response.addHeader("Content-Security-Policy", "sandbox");
    }

    private static void refuse(HttpServletResponse response, Refusal refusal) throws IOException {
        response.setStatus(refusal.status());
        response.setContentType("application/json");
        if (refusal.status() == 405) {
            response.setHeader("Allow", "GET, HEAD, POST");
        }
        response.getOutputStream()
                .write(JsonMapper.shared().writeValueAsBytes(new ErrorBody(refusal.error(), refusal.reason())));
    }
}
