package io.sleepsync.web;

import io.sleepsync.store.FeedState;
import io.sleepsync.store.Heads;
import jakarta.servlet.http.HttpServletResponse;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;

/** Learns where the feed stands, including every commit before the request, and then hands over to another answer. */
final class FreshAnswer implements Answer {

    static final String LOG_ID = "Sleep-Log-Id";
    static final String BEHIND = "Sleep-Behind";

    private @Nullable Answer next;

    FreshAnswer(Exchange exchange, CompletableFuture<Heads.Fresh> fresh, Function<FeedState, Answer> then) {
        exchange.await(fresh, found -> {
            HttpServletResponse response = exchange.response();
            response.setHeader(LOG_ID, found.state().uuid());
            if (found.behind()) {
                response.setHeader(BEHIND, "true");
            }
            if (response.containsHeader(HttpHeaders.ACCESS_CONTROL_ALLOW_ORIGIN)) {
                response.addHeader(HttpHeaders.ACCESS_CONTROL_EXPOSE_HEADERS, LOG_ID + ", " + BEHIND + ", ETag");
            }
            next = then.apply(found.state());
        });
    }

    @Override
    public boolean proceed() {
        return next != null && next.proceed();
    }

    @Override
    public void paused() {
        if (next != null) {
            next.paused();
        }
    }

    @Override
    public void closed() {
        if (next != null) {
            next.closed();
        }
    }
}
