package io.sleepsync.wire;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The {@code subscribers.json} of mu-semtech's delta service. */
public final class SubscribersFile {

    /**
     * One URL of one list.
     *
     * @param place where it stands, for messages, which must not show a URL's password
     */
    public record Entry(Differences differences, String callback, String place) {}

    private static final String SHAPE = "{\"potentials\":[\"http://...\"],\"effectives\":[\"http://...\"]}";

    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private SubscribersFile() {}

    /** Throws {@link IllegalArgumentException} with the cause. */
    public static List<Entry> parse(byte[] content) {
        JsonNode file = read(content);
        if (!file.isObject()) {
            throw new IllegalArgumentException(
                    (file.isMissingNode() ? "it is empty" : "it is no JSON object") + ", and must look like " + SHAPE);
        }
        List<Entry> entries = new ArrayList<>();
        for (Map.Entry<String, JsonNode> list : file.properties()) {
            entries.addAll(entries(list.getKey(), list.getValue()));
        }
        return entries;
    }

    private static List<Entry> entries(String name, JsonNode urls) {
        // A misspelt list must not pass for a missing one.
        Differences differences = switch (name) {
            case "potentials" -> Differences.POTENTIAL;
            case "effectives" -> Differences.EFFECTIVE;
            default ->
                throw new IllegalArgumentException(
                        "it has the unknown member \"" + name + "\", and must look like " + SHAPE);
        };
        if (!urls.isArray() && !urls.isNull()) {
            throw new IllegalArgumentException("\"" + name + "\" must be a list of URLs in square brackets");
        }
        List<Entry> entries = new ArrayList<>();
        for (JsonNode url : urls) {
            String place = "entry " + (entries.size() + 1) + " of \"" + name + "\"";
            if (!url.isString()) {
                throw new IllegalArgumentException(place + " must be a URL in quotes");
            }
            entries.add(new Entry(differences, url.stringValue().strip(), place));
        }
        return entries;
    }

    private static JsonNode read(byte[] content) {
        try {
            return JSON.readTree(content);
        } catch (JacksonException e) {
            TokenStreamLocation at = e.getLocation();
            String place = at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
            throw new IllegalArgumentException("it is not valid JSON" + place + ": " + e.getOriginalMessage());
        }
    }
}
