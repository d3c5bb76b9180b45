package io.sleepsync.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.http.HttpHeaders;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What a {@link Remote} answered. */
public final class Reply {

    private static final Duration LONGEST_RETRY_AFTER = Duration.ofHours(1);
    private static final int QUOTED_BYTES = 1000;
    private static final int QUOTED_CHARACTERS = 300;

    private final Remote remote;
    private final int status;
    private final HttpHeaders headers;
    private final BoundedBody.Bytes body;

    Reply(Remote remote, int status, HttpHeaders headers, BoundedBody.Bytes body) {
        this.remote = remote;
        this.status = status;
        this.headers = headers;
        this.body = body;
    }

    public int status() {
        return status;
    }

    HttpHeaders headers() {
        return headers;
    }

    byte[] body() {
        return body.content();
    }

    /** Whether the body was longer than the caller would take. */
    boolean truncated() {
        return body.truncated();
    }

    /** Returns this reply if its status is 2xx, and otherwise throws {@link #failure()}. */
    public Reply orFail() {
        if (status / 100 != 2) {
            throw failure();
        }
        return this;
    }

    public JsonNode json() {
        try {
            return JsonMapper.shared().readTree(body());
        } catch (JacksonException e) {
            throw new RemoteFailure(remote + " did not answer with JSON: " + quote());
        }
    }

    /** The status as a failure, with the start of the body and any {@code Retry-After}. */
    public RemoteFailure failure() {
        String detail = status / 100 == 3 ? "redirects are not followed, so give the final URL" : quote();
        return new RemoteFailure(
                remote + " answered " + status + (detail.isEmpty() ? "" : ": " + detail), status, retryAfter());
    }

    /** The start of the body, fit for a log line. */
    String quote() {
        String start = new String(body(), 0, Math.min(body().length, QUOTED_BYTES), UTF_8);
        String line = remote.redact(start).replaceAll("[\\p{Cntrl}\\s]+", " ").strip();
        return line.substring(0, Math.min(line.length(), QUOTED_CHARACTERS));
    }

    private Duration retryAfter() {
        String value = headers.firstValue("Retry-After").orElse("0").strip();
        try {
            Duration asked = value.matches("\\d{1,18}")
                    ? Duration.ofSeconds(Long.parseLong(value))
                    : Duration.between(
                            ZonedDateTime.now(ZoneOffset.UTC),
                            ZonedDateTime.parse(value, DateTimeFormatter.RFC_1123_DATE_TIME));
            return Collections.min(List.of(asked, LONGEST_RETRY_AFTER));
        } catch (DateTimeParseException e) {
            return Duration.ZERO;
        }
    }
}
