package io.sleepsync.web;

import jakarta.servlet.http.HttpServletRequest;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A request's options: those of its query, and after them those of its JSON body. A bad one is a 400 that names it. */
final class Parameters {

    static final int MAX_IDS = 10_000;

    private static final Pattern NUMBER = Pattern.compile("[0-9]{1,18}");
    private static final int MAX_QUOTED = 40;

    private final JsonNode body;
    private final Map<String, String[]> query;

    Parameters(HttpServletRequest request) {
        // The body comes first, since the container would consume one that is labelled as a form.
        this.body = request.getMethod().equals("POST")
                ? JsonHttp.readObject(request, JsonHttp.MAX_BODY_BYTES)
                : JsonMapper.shared().createObjectNode();
        try {
            this.query = request.getParameterMap();
        } catch (IllegalStateException | IllegalArgumentException e) {
            throw HttpError.badRequest("The query string is not correctly percent-encoded UTF-8.");
        }
    }

    JsonNode body() {
        return body;
    }

    @Nullable
    String text(String name) {
        String[] values = query.get(name);
        if (values != null) {
            return values[values.length - 1];
        }
        JsonNode member = body.path(name);
        if (member.isMissingNode() || member.isNull()) {
            return null;
        }
        return member.isString() ? member.asString() : member.toString();
    }

    /** One of the given words, typed in any case; the first if the parameter is absent. */
    String choice(String name, String... words) {
        String text = Objects.requireNonNullElse(text(name), words[0]);
        return Stream.of(words)
                .filter(text::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> invalid(name, text, "one of " + String.join(", ", words)));
    }

    boolean flag(String name) {
        return choice(name, "false", "true").equals("true");
    }

    long number(String name, long absent) {
        String text = text(name);
        return text == null ? absent : number(name, text, "a whole number, 0 or more");
    }

    static long number(String name, String text, String expected) {
        if (!NUMBER.matcher(text).matches()) {
            throw invalid(name, text, expected);
        }
        return Long.parseLong(text);
    }

    /** A JSON array of strings; null if the parameter is absent. */
    @Nullable
    List<String> strings(String name) {
        JsonNode array = json(name);
        if (array == null) {
            return null;
        }
        if (!array.isArray() || array.size() > MAX_IDS || !array.valueStream().allMatch(JsonNode::isString)) {
            throw HttpError.badRequest(name + " must be a JSON array of at most " + MAX_IDS + " strings.");
        }
        return array.valueStream().map(JsonNode::asString).toList();
    }

    /** A parameter that is written as JSON in the query; null if it is absent. */
    @Nullable
    JsonNode json(String name) {
        String text = query.containsKey(name) ? text(name) : null;
        return text == null ? body.get(name) : JsonHttp.parse(name, text.getBytes(StandardCharsets.UTF_8));
    }

    static HttpError invalid(String name, String text, String expected) {
        String start = text.codePoints()
                .limit(MAX_QUOTED)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
        return HttpError.badRequest(name + " must be " + expected + ", but is '" + start + "'.");
    }
}
