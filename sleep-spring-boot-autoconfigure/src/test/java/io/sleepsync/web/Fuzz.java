package io.sleepsync.web;

import static io.sleepsync.web.Kennel.encode;

import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes up requests to the {@link Kennel}'s feeds from the names that we parse and values that are nearly right. */
record Fuzz(Random random) {

    private static final List<String> NAMES = List.of(("since limit descending style feed include_docs include_data sep"
                    + " filter doc_ids history active_only origins timeout heartbeat revs latest rev open_revs keys key"
                    + " startkey start_key endkey end_key skip inclusive_end docs \\ud800 \\u0000 _")
            .split(" "));

    private static final List<String> SUBSCRIPTION_NAMES =
            List.of("callback", "differences", "format", "since", "batch-size", "interval");

    private static final List<String> VALUES = List.of(
            "",
            "0",
            "1",
            "-1",
            "now",
            "true",
            "true",
            "false",
            "all",
            "1e400",
            "1e9999999999",
            "999999999999999999",
            "9".repeat(30),
            "longpoll",
            "continuous",
            "eventsource",
            "newline",
            "object",
            "_doc_ids",
            "fuzz",
            "~",
            "_",
            "1-",
            "-",
            "2-ab",
            "null",
            "{}",
            "[]",
            "[[]]",
            "[1]",
            "\"fuzz\"",
            "\"\"",
            "\"\\u0000\"",
            "\"\\ud800\"",
            "[\"fuzz\",\"fuzz\",\"\\u0000\",\"\\ud800\",\"\"]",
            "[{\"id\":\"\\u0000\"},{\"id\":\"\\udc00\",\"rev\":\"\\ud800-\"}]",
            "[{\"id\":\"fuzz\",\"rev\":1}]",
            "[{\"id\":\"fuzz\",\"rev\":\"-1-\"}]",
            "\"now\"",
            "\"potential\"",
            "\"typed_triples\"",
            "\"-1s\"",
            "\"1ns\"",
            "\"999999999999999999d\"",
            "\"PT999999999999999999S\"",
            "\"http://\"",
            "\"http://[/\"",
            "\"mailto:x\"",
            "1e999999999",
            "multipart/mixed",
            "🐕",
            "'; drop table dog --",
            "\r\nX: y",
            "x".repeat(900));

    String method() {
        return pick(List.of("GET", "GET", "GET", "POST", "POST", "POST", "PUT", "DELETE", "HEAD"));
    }

    /** A live feed is kept from waiting: by its timeout, or where that may be off, by its limit. */
    String path(String body) {
        String feed = pick(List.of("/dogs", "/dogs", "/users/x" + encode(value()) + "/notes"));
        String route = pick(List.of(
                "/_changes",
                "/_changes",
                "/_sync/db/_bulk_get",
                "/_sync/db/_all_docs",
                "/_sync/db/fuzz",
                "/_subscriptions/" + encode(value()),
                "/_sync/db/" + encode(value()),
                "/_sync/db/_local/" + encode(value())));
        String query = pairs(() -> "&" + encode(pick(NAMES)) + "=" + encode(value()), "");
        boolean mayWait = (query + body).contains("heartbeat") || query.contains("timeout");
        String live = random.nextInt(4) == 0 ? "&feed=eventsource" : "";
        return feed + route + "?timeout=0" + live + query + (mayWait ? "&limit=0" : "");
    }

    /** As name, value, name, value. */
    String[] headers() {
        String name = pick(List.of("If-None-Match", "Last-Event-ID", "Accept", "Content-Encoding"));
        return new String[] {name, value().replaceAll("[^ -~]", "")};
    }

    String subscription(String callback) {
        String ending =
                pick(List.of("", "", "", "", "%", "%00", "/..", "#x", "?a=🐕", "\\u0000", "\\ud800", "x".repeat(3000)));
        return "{\"callback\":\"" + callback + ending + "\""
                + pairs(() -> ",\"" + pick(SUBSCRIPTION_NAMES) + "\":" + value(), "") + "}";
    }

    String body() {
        String json = "{" + pairs(() -> "\"" + pick(NAMES) + "\":" + value(), ",") + "}";
        return switch (random.nextInt(8)) {
            case 0 -> json.substring(0, random.nextInt(json.length()));
            case 1, 2 -> "{\"" + pick(List.of("docs", "keys")) + "\":" + value() + "}";
            default -> json;
        };
    }

    private String value() {
        return pick(VALUES);
    }

    private String pairs(Supplier<String> pair, String separator) {
        return Stream.generate(pair).limit(random.nextInt(3)).collect(Collectors.joining(separator));
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
