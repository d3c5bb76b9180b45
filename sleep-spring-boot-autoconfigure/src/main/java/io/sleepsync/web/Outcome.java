package io.sleepsync.web;

import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import tools.jackson.databind.json.JsonMapper;

/**
 * A short answer whose status is known only once the work is done.
 *
 * @param value maps and lists, to be sent as JSON; null for no body
 */
record Outcome(int status, @Nullable Object value, @Nullable String location) {

    void send(Exchange exchange) {
        exchange.response().setStatus(status);
        if (location != null) {
            exchange.response().setHeader(HttpHeaders.LOCATION, location);
        }
        if (value != null) {
            exchange.response().setContentType(JsonHttp.JSON);
            exchange.send(JsonMapper.shared().writeValueAsBytes(value));
        }
        exchange.end();
    }
}
