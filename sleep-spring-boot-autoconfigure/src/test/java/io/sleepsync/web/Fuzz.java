package io.sleepsync.web;

import static io.sleepsync.web.Kennel.encode;

import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes up requests to the {@link Kennel}'s feeds from the names that we parse and values that are nearly right. */
record Fuzz(Random random) {

    private static final List<String> NAMES =
            List.of(("since limit descending style feed include_docs include_data sep filter"
                            + " doc_ids history active_only revs latest rev open_revs keys key startkey end_key skip inclusive_end docs")
                    .split(" "));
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
            "🐕",
            "'; drop table dog --",
            "\r\nX: y",
            "x".repeat(900));

    String method() {
        return pick(List.of("GET", "GET", "GET", "POST", "POST", "POST", "PUT", "DELETE", "HEAD"));
    }

    /** The timeout keeps live feeds from waiting. */
    String path() {
        String feed = pick(List.of("/dogs", "/dogs", "/users/x" + encode(value()) + "/notes"));
        String route = pick(List.of(
                "/_changes",
                "/_changes",
                "/_sync/db/_bulk_get",
                "/_sync/db/_all_docs",
                "/_sync/db/fuzz",
                "/_sync/db/" + encode(value()),
                "/_sync/db/_local/" + encode(value())));
        return feed + route + "?timeout=0" + pairs(() -> "&" + pick(NAMES) + "=" + encode(value()), "");
    }

    String body() {
        String json = "{" + pairs(() -> "\"" + pick(NAMES) + "\":" + value(), ",") + "}";
        return switch (random.nextInt(8)) {
            case 0 -> json.substring(0, random.nextInt(json.length()));
            case 1, 2 -> "{\"" + pick(List.of("docs", "keys")) + "\":" + value() + "}";
            default -> json;
        };
    }

    String value() {
        return pick(VALUES);
    }

    private String pairs(Supplier<String> pair, String separator) {
        return Stream.generate(pair).limit(random.nextInt(3)).collect(Collectors.joining(separator));
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
