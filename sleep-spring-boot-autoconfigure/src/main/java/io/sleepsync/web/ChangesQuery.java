package io.sleepsync.web;

import io.sleepsync.store.Feed;
import io.sleepsync.wire.FeedFormat;
import io.sleepsync.wire.FeedFormat.Form;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/**
 * What a request to {@code _changes} asks for.
 *
 * @param since a cursor, or {@link #NOW}
 * @param timeoutMillis how long to wait for a row, or {@link #NONE}
 * @param heartbeatMillis the pause between keep-alives, or {@link #NONE}
 */
record ChangesQuery(Mode mode, Selection selection, long since, long limit, long timeoutMillis, long heartbeatMillis) {

    /** The values of {@code feed}. */
    enum Mode {
        NORMAL,
        LONGPOLL,
        CONTINUOUS,
        EVENTSOURCE;

        boolean streams() {
            return this == CONTINUOUS || this == EVENTSOURCE;
        }
    }

    static final long NOW = -1;
    static final long NONE = Long.MAX_VALUE;

    private static final long MINUTE = 60_000;
    /** Without a heartbeat, nothing else reveals that a client has gone. */
    private static final long MAX_TIMEOUT = 10 * MINUTE;

    private static final long MIN_HEARTBEAT = 10;
    private static final int MAX_SEPARATOR = 16;

    /** How many waiting clients this one counts as: one more for each 20 KB of heap that its list of ids takes. */
    long places() {
        Set<String> ids = Objects.requireNonNullElse(selection.ids(), Set.of());
        return 1 + ids.stream().mapToLong(id -> 100 + id.length()).sum() / 20_000;
    }

    /** Whether parts of the answer must reach the client before its end. */
    boolean trickles() {
        return mode.streams() || (mode == Mode.LONGPOLL && heartbeatMillis != NONE);
    }

    static ChangesQuery parse(FeedRequest request) {
        Parameters given = new Parameters(request.http());
        Mode mode = Mode.valueOf(given.choice("feed", "normal", "longpoll", "continuous", "eventsource")
                .toUpperCase(Locale.ROOT));
        FeedFormat format = format(given, mode);
        long since = since(given);
        long limit = given.number("limit", NONE);
        boolean history = given.flag("history");
        boolean descending = given.flag("descending");
        boolean activeOnly = given.flag("active_only");
        refuseIf(descending && mode != Mode.NORMAL, "descending=true works only with feed=normal.");
        refuseIf(
                activeOnly && (since != 0 || limit != NONE || history),
                "active_only=true works only from since=0, with no limit and no history: paging would lose deletes.");
        refuseIf(
                history && !request.feed().history(),
                "history=true needs @Syncable(history = true) on "
                        + request.feed().name() + ".");
        if (format.documents() && request.feed().content() != Feed.Content.DOCUMENTS) {
            throw HttpError.badRequest(
                    (format.isSleep() ? "include_data must be false. " : "include_docs must be false. ")
                            + Documents.notShown(request.feed()));
        }
        String lastEvent = mode == Mode.EVENTSOURCE ? request.http().getHeader("Last-Event-ID") : null;
        if (StringUtils.hasText(lastEvent)) {
            since = Parameters.number("Last-Event-ID", lastEvent, "the id of an earlier event");
            activeOnly = false;
        }
        long timeout = Math.min(given.number("timeout", MINUTE), MAX_TIMEOUT);
        long heartbeat = heartbeat(given);
        return new ChangesQuery(
                mode,
                new Selection(format, history, descending, activeOnly, given.flag("origins"), ids(given, format)),
                descending ? 0 : since,
                limit,
                heartbeat == NONE ? timeout : NONE,
                heartbeat);
    }

    private static FeedFormat format(Parameters given, Mode mode) {
        String style = given.choice("style", "main_only", "all_docs", "array", "newline", "object");
        boolean hasIncludeData = given.text("include_data") != null;
        Form form = switch (style) {
            case "array" -> Form.SLEEP_ARRAY;
            case "newline" -> Form.SLEEP_LINES;
            case "object" -> Form.SLEEP_OBJECT;
            default -> hasIncludeData ? Form.SLEEP_ARRAY : null;
        };
        if (form == null) {
            Form couch = switch (mode) {
                case NORMAL, LONGPOLL -> Form.RESULTS;
                case CONTINUOUS -> Form.CONTINUOUS;
                case EVENTSOURCE -> Form.EVENTS;
            };
            return new FeedFormat(couch, given.flag("include_docs"), "");
        }
        refuseIf(
                mode.streams() && !(mode == Mode.CONTINUOUS && form == Form.SLEEP_LINES),
                "In SLEEP's form, feed must be normal or longpoll, or continuous with style=newline.");
        String lineEnd = Objects.requireNonNullElse(given.text("sep"), "\r\n");
        // It is also the heartbeat, so an empty one would never reveal that a client has gone.
        refuseIf(
                lineEnd.isEmpty() || lineEnd.length() > MAX_SEPARATOR,
                "sep must have 1 to " + MAX_SEPARATOR + " characters.");
        return new FeedFormat(form, !hasIncludeData || given.flag("include_data"), lineEnd);
    }

    private static long since(Parameters given) {
        String since = Objects.requireNonNullElse(given.text("since"), "0");
        return since.equalsIgnoreCase("now") ? NOW : Parameters.number("since", since, "0, now or an earlier last_seq");
    }

    private static long heartbeat(Parameters given) {
        String text = given.text("heartbeat");
        if (text == null) {
            return NONE;
        }
        String expected = "true or a number of milliseconds above 0";
        long millis = text.equalsIgnoreCase("true") ? MINUTE : Parameters.number("heartbeat", text, expected);
        if (millis == 0) {
            throw Parameters.invalid("heartbeat", text, expected);
        }
        return Math.max(MIN_HEARTBEAT, Math.min(millis, MINUTE));
    }

    /** An unknown filter is refused: were it ignored, the client would copy everything. */
    private static @Nullable Set<String> ids(Parameters given, FeedFormat format) {
        String filter = given.text("filter");
        if (filter == null) {
            return null;
        }
        if (!filter.startsWith("_") && filter.contains("/")) {
            throw HttpError.notFound("There are no design documents here, so filter must be _doc_ids.");
        }
        given.choice("filter", "_doc_ids");
        List<String> ids = given.strings("doc_ids");
        if (ids == null) {
            throw HttpError.badRequest("filter=_doc_ids needs doc_ids, a JSON array of strings.");
        }
        return format.isSleep() ? Set.copyOf(ids) : Documents.ownIds(ids);
    }

    private static void refuseIf(boolean wrong, String reason) {
        if (wrong) {
            throw HttpError.badRequest(reason);
        }
    }
}
