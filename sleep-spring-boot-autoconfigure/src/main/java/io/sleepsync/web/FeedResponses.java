package io.sleepsync.web;

import io.sleepsync.FeedResponse;
import io.sleepsync.store.Database;
import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedState;
import io.sleepsync.store.Heads;
import io.sleepsync.store.Span;
import io.sleepsync.web.ChangesQuery.Mode;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ETag;
import org.springframework.http.HttpHeaders;
import org.springframework.util.DigestUtils;
import org.springframework.web.servlet.View;

/** Answers requests for a feed's changes, on our routes and from the app's own controllers. */
public final class FeedResponses {

    private final Exchanges exchanges;
    private final Routes routes;
    private final Heads heads;
    private final SharedReads reads;
    private final Watchers watchers;
    private final Duration loginLimit;

    /** {@code loginLimit} is how long a live answer to a logged-in user may last. */
    public FeedResponses(Exchanges exchanges, Routes routes, Database database, Heads heads, Duration loginLimit) {
        this.exchanges = exchanges;
        this.routes = routes;
        this.heads = heads;
        this.reads = new SharedReads(new Pages(database), exchanges.workers());
        this.watchers = new Watchers(heads);
        this.loginLimit = loginLimit;
    }

    /** What a controller returns to answer from this partition. The feed's access rule is not applied. */
    public FeedResponse serve(Feed feed, List<String> pathValues) {
        List<String> variables = feed.partitioning().variables();
        if (pathValues.size() != variables.size()) {
            throw new IllegalStateException("The feed of " + feed.name() + " is partitioned by " + variables
                    + ". Call partition(...) with one value for each before serve().");
        }
        // Now, since an interceptor or aspect may have cleared the tenant by the time that the view is rendered.
        String partition = feed.partitioning().keyForCaller(pathValues);
        return new FeedView(new Route(
                (http, response) -> changes(FeedRequest.of(feed, partition, routes.access(), http, response)),
                http -> false));
    }

    /** How many clients of this instance are following a feed live. */
    public int waitingClients() {
        return watchers.count();
    }

    void changes(FeedRequest request) throws IOException {
        request.requireMethod("GET", "HEAD", "POST");
        ChangesQuery query = ChangesQuery.parse(request);
        Access.Login login = request.login();
        if (query.mode() != Mode.NORMAL) {
            // Spring Security allows a token some clock skew, during which its client would reconnect without pause.
            if (login != null && !login.lasts().getAsBoolean()) {
                throw new HttpError(401, "unauthorized", "The token has expired.");
            }
            exchanges.requireRoomToWait();
        }
        Feed feed = request.feed();
        boolean headOnly = request.is("HEAD");
        boolean cacheable = query.mode() == Mode.NORMAL && !request.is("POST");
        List<ETag> known =
                ETag.parse(Objects.requireNonNullElse(request.http().getHeader(HttpHeaders.IF_NONE_MATCH), ""));
        answer(request, query.places(), (exchange, state) -> {
            Span span = span(request, query, state);
            HttpServletResponse response = exchange.response();
            response.setContentType(query.selection().format().contentType());
            if (query.mode() != Mode.NORMAL) {
                // Has nginx pass each row on at once.
                response.setHeader("X-Accel-Buffering", "no");
            }
            if (query.trickles()) {
                // Jetty's compression would hold rows and heartbeats back, and any compressor takes memory per client.
                response.setHeader(HttpHeaders.CONTENT_ENCODING, "identity");
            }
            if (cacheable && isUnchanged(response, known, tag(state, span, query))) {
                response.setStatus(HttpServletResponse.SC_NOT_MODIFIED);
                exchange.end();
            } else if (headOnly) {
                exchange.end();
            } else if (query.mode() == Mode.EVENTSOURCE && query.since() == ChangesQuery.NOW) {
                // With no id to resume from, a browser would ask for "now" again, and miss what came between.
                exchange.send("id: " + span.after() + "\n"
                        + query.selection().format().heartbeat());
            }
            RowSender rows = new RowSender(exchange, exchanges, reads, query, span, state.epoch());
            Patience patience = new Patience(query, login, loginLimit);
            return new ChangesAnswer(exchange, exchanges, watchers, feed, query, state, rows, patience);
        });
    }

    /** Answers with whatever the body reads, starting from a state that includes every commit before the request. */
    void read(FeedRequest request, Function<FeedState, ReadAnswer.Body> body) throws IOException {
        answer(request, 1, (exchange, state) -> new ReadAnswer(exchange, exchanges.workers(), body.apply(state)));
    }

    private void answer(FeedRequest request, long places, BiFunction<Exchange, FeedState, Answer> answer)
            throws IOException {
        CompletableFuture<Heads.Fresh> fresh = heads.fresh(request.feed());
        exchanges.serve(
                request.http(),
                request.response(),
                places,
                exchange -> new FreshAnswer(exchange, fresh, state -> answer.apply(exchange, state)));
    }

    private static Span span(FeedRequest request, ChangesQuery query, FeedState state) {
        long since = query.since() == ChangesQuery.NOW ? state.head() : query.since();
        if (query.selection().history()) {
            state.checkJournalCursor(since);
        } else {
            state.checkCursor(since);
        }
        return new Span(request.feed(), request.partition(), since, state.head());
    }

    private static ETag tag(FeedState state, Span span, ChangesQuery query) {
        long trimmed = query.selection().history() ? state.journalFloor() : 0;
        String inputs = List.of(state.uuid(), trimmed, span.through(), String.valueOf(span.partition()), query)
                .toString();
        return new ETag(DigestUtils.md5DigestAsHex(inputs.getBytes(StandardCharsets.UTF_8)), true);
    }

    private static boolean isUnchanged(HttpServletResponse response, List<ETag> known, ETag current) {
        response.setHeader(HttpHeaders.ETAG, current.formattedTag());
        return known.stream().anyMatch(tag -> tag.compare(current, false));
    }

    /** Spring MVC renders a returned view also in a {@code @RestController}. */
    private record FeedView(Route route) implements FeedResponse, View {

        @Override
        public void render(@Nullable Map<String, ?> model, HttpServletRequest request, HttpServletResponse response)
                throws IOException, ServletException {
            route.handle(request, response);
        }
    }
}
