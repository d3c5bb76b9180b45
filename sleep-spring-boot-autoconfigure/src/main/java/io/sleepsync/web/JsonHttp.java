package io.sleepsync.web;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.zip.GZIPInputStream;
import org.springframework.http.HttpHeaders;
import org.springframework.util.StringUtils;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Reads bounded JSON requests and writes short JSON answers, whatever converters and advice the app has. */
final class JsonHttp {

    static final String JSON = "application/json";
    static final int MAX_BODY_BYTES = 1 << 20;

    private static final int MAX_DEPTH = 32;
    private static final int MAX_TOKENS = 100_000;
    private static final JsonMapper MAPPER = new JsonMapper(JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH)
                    .maxTokenCount(MAX_TOKENS)
                    .build())
            .build());

    private JsonHttp() {}

    /** The request's JSON object, plain or gzip; an empty one if it has no body. Anything else is an HttpError. */
    static ObjectNode readObject(HttpServletRequest request, int maxBytes) {
        byte[] body = readBytes(request, maxBytes);
        if (body.length == 0) {
            if (request.getContentLengthLong() > 0) {
                // A filter has taken it for a form.
                throw HttpError.badRequest("Send the body as JSON, with Content-Type: application/json.");
            }
            return MAPPER.createObjectNode();
        }
        if (parse("The body", body) instanceof ObjectNode object) {
            return object;
        }
        throw HttpError.badRequest("The body must be a JSON object.");
    }

    /** For a write without a CSRF token: no other site's form can send this type, whatever method it pretends to. */
    static ObjectNode readUnforged(HttpServletRequest request, int maxBytes) {
        if (!StringUtils.startsWithIgnoreCase(request.getContentType(), JSON)) {
            throw new HttpError(415, "bad_content_type", "Send the body with Content-Type: application/json.");
        }
        return readObject(request, maxBytes);
    }

    static JsonNode parse(String what, byte[] json) {
        try {
            return MAPPER.readTree(json);
        } catch (StreamConstraintsException e) {
            throw HttpError.badRequest(what + " is too complex: JSON may have " + MAX_DEPTH + " levels, " + MAX_TOKENS
                    + " tokens, and numbers of 1000 digits.");
        } catch (JacksonException e) {
            throw HttpError.badRequest(what + " is not valid JSON.");
        }
    }

    /** Marks an answer as the caller's own, so that no shared cache keeps it. */
    static void prepare(HttpServletResponse response) {
        response.setHeader(HttpHeaders.CACHE_CONTROL, "private, no-cache");
        response.setHeader("X-Content-Type-Options", "nosniff");
    }

    static void send(HttpServletResponse response, HttpError error) throws IOException {
        byte[] json = error.json();
        response.setStatus(error.status());
        response.setContentType(JSON);
        response.setContentLength(json.length);
        response.getOutputStream().write(json);
    }

    private static byte[] readBytes(HttpServletRequest request, int maxBytes) {
        String encoding = Objects.requireNonNullElse(request.getHeader(HttpHeaders.CONTENT_ENCODING), "identity");
        boolean gzip = encoding.equalsIgnoreCase("gzip");
        if (!gzip && !encoding.equalsIgnoreCase("identity")) {
            throw new HttpError(415, "bad_content_type", "Content-Encoding must be gzip, or be left out.");
        }
        if (request.getContentLengthLong() > maxBytes) {
            throw tooLarge(maxBytes);
        }
        try {
            byte[] sent = readAtMost(request.getInputStream(), maxBytes);
            if (!gzip || sent.length == 0) {
                return sent;
            }
            try (InputStream inflated = new GZIPInputStream(new ByteArrayInputStream(sent))) {
                return readAtMost(inflated, maxBytes);
            }
        } catch (IOException e) {
            throw HttpError.badRequest(gzip ? "The body is not valid gzip." : "The body could not be read.");
        }
    }

    private static byte[] readAtMost(InputStream in, int maxBytes) throws IOException {
        byte[] bytes = in.readNBytes(maxBytes + 1);
        if (bytes.length > maxBytes) {
            throw tooLarge(maxBytes);
        }
        return bytes;
    }

    private static HttpError tooLarge(int maxBytes) {
        return new HttpError(413, "too_large", "The body may have " + maxBytes + " bytes, compressed or not.");
    }
}
