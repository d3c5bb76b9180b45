package io.sleepsync.web;

import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.web.HttpRequestHandler;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerMapping;

/** One of our routes, as a handler method of the app's mapping. It never lets a failure reach the app's advice. */
final class Route {

    static final Method HANDLE =
            ClassUtils.getMethod(Route.class, "handle", HttpServletRequest.class, HttpServletResponse.class);

    private final HttpRequestHandler handler;
    private final Predicate<HttpServletRequest> csrfExempt;

    Route(HttpRequestHandler handler, Predicate<HttpServletRequest> csrfExempt) {
        this.handler = handler;
        this.csrfExempt = csrfExempt;
    }

    /** The route behind a mapping's handler; null if that is the app's. */
    static @Nullable Route of(@Nullable Object handler) {
        return handler instanceof HandlerMethod method && method.getBean() instanceof Route route ? route : null;
    }

    /** The route that the mapping has matched, also for a preflight request; null if it is the app's. */
    static @Nullable Route chosenFor(HttpServletRequest request) {
        return of(request.getAttribute(HandlerMapping.BEST_MATCHING_HANDLER_ATTRIBUTE));
    }

    boolean isCsrfExempt(HttpServletRequest request) {
        return csrfExempt.test(request);
    }

    public void handle(HttpServletRequest request, HttpServletResponse response) throws IOException, ServletException {
        JsonHttp.prepare(response);
        try {
            handler.handleRequest(request, response);
        } catch (RuntimeException e) {
            if (response.isCommitted()) {
                BrokenTransfers.mark(request);
                throw e;
            }
            JsonHttp.send(response, HttpError.of(e));
        }
    }
}
