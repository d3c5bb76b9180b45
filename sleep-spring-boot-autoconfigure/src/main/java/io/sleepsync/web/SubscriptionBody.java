package io.sleepsync.web;

import io.sleepsync.follow.Preferences;
import io.sleepsync.follow.Subscriptions;
import io.sleepsync.wire.AllowedCallbacks;
import io.sleepsync.wire.DeltaFormat;
import io.sleepsync.wire.Differences;
import io.sleepsync.wire.WebhookSecret;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.DurationStyle;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads the body of a registration. Whatever is wrong with it is an {@link HttpError}. */
record SubscriptionBody(ObjectNode json, AllowedCallbacks allowed) {

    /** What a registration for one feed may say. */
    static final List<String> FOR_ONE_FEED =
            List.of("callback", "differences", "format", "since", "batch-size", "interval");

    /** The route names the differences, and the feeds have no number in common. */
    static final List<String> FOR_ALL_FEEDS = List.of("callback", "format", "batch-size", "interval");

    private static final int MAX_BYTES = 8192;

    static SubscriptionBody read(HttpServletRequest request, List<String> members, AllowedCallbacks allowed) {
        if (allowed.isEmpty()) {
            throw HttpError.forbidden(
                    "Subscribing over HTTP is off until sleep.subscriptions.allowed-callbacks lists URL prefixes.");
        }
        ObjectNode json = JsonHttp.readUnforged(request, MAX_BYTES);
        for (String name : json.propertyNames()) {
            if (!members.contains(name)) {
                throw HttpError.badRequest(
                        "The body has the unknown member \"" + name + "\". It may have " + members + ".");
            }
        }
        return new SubscriptionBody(json, allowed);
    }

    /** The arguments are what holds where the body says nothing. */
    Subscriptions.Request request(Differences differences, DeltaFormat format) {
        Long batchSize = number("batch-size", Integer.MAX_VALUE);
        try {
            Preferences preferences = new Preferences(
                    choice("differences", differences, Differences::label),
                    choice("format", format, DeltaFormat::label),
                    batchSize == null ? Preferences.DEFAULT_BATCH_SIZE : batchSize.intValue(),
                    interval());
            return new Subscriptions.Request(
                    callback(), preferences, WebhookSecret.generate(), number("since", Long.MAX_VALUE));
        } catch (IllegalArgumentException e) {
            throw HttpError.badRequest("The subscription cannot be made: " + e.getMessage() + ".");
        }
    }

    private URI callback() {
        String url = text("callback");
        if (url == null) {
            throw HttpError.badRequest("The body must be like {\"callback\":\"https://host/hook\"}.");
        }
        if (!StandardCharsets.UTF_8.newEncoder().canEncode(url)) {
            throw HttpError.badRequest("callback has half of a surrogate pair.");
        }
        URI callback = AllowedCallbacks.parse(url);
        if (!allowed.allows(callback)) {
            throw HttpError.forbidden("The callback starts with no prefix in sleep.subscriptions.allowed-callbacks.");
        }
        return callback;
    }

    private Duration interval() {
        String text = text("interval");
        try {
            return text == null ? Preferences.DEFAULT_INTERVAL : DurationStyle.detectAndParse(text, ChronoUnit.SECONDS);
        } catch (IllegalArgumentException e) {
            throw HttpError.badRequest("interval must be a duration such as \"500ms\" or \"30s\".");
        }
    }

    private <E extends Enum<E>> E choice(String name, E usual, Function<E, String> label) {
        String text = text(name);
        if (text == null) {
            return usual;
        }
        List<E> all = Arrays.asList(usual.getDeclaringClass().getEnumConstants());
        return all.stream()
                .filter(each ->
                        label.apply(each).equals(text.toLowerCase(Locale.ROOT).replace('_', '-')))
                .findFirst()
                .orElseThrow(() -> HttpError.badRequest(
                        name + " must be one of " + all.stream().map(label).toList() + "."));
    }

    private @Nullable Long number(String name, long most) {
        String text = text(name);
        if (text == null || (name.equals("since") && text.equalsIgnoreCase("now"))) {
            return null;
        }
        if (!text.matches("\\d{1,18}") || Long.parseLong(text) > most) {
            throw HttpError.badRequest(name + " must be a whole number, neither negative nor huge.");
        }
        return Long.valueOf(text);
    }

    private @Nullable String text(String name) {
        JsonNode value = json.path(name);
        if (value.isContainer()) {
            throw HttpError.badRequest(name + " must be a single value.");
        }
        return value.isMissingNode() || value.isNull() ? null : value.asString().strip();
    }
}
