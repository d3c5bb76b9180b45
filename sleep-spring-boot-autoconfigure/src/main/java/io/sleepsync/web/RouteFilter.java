package io.sleepsync.web;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.RequestPath;
import org.springframework.web.filter.OncePerRequestFilter;
import org.springframework.web.util.ServletRequestPathUtils;

/** Runs before Spring Security, whose CSRF protection would refuse the reads that CouchDB's clients send as POST. */
public final class RouteFilter extends OncePerRequestFilter {

    private static final String SESSION = "/_session";

    private final Routes routes;
    private final AppRoutes app;

    public RouteFilter(Routes routes, AppRoutes app) {
        this.routes = routes;
        this.app = app;
    }

    @Override
    protected boolean shouldNotFilter(HttpServletRequest request) {
        return request.getMethod().equals("GET");
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        // Given a password, CouchDB's replicator tries a cookie login here, and goes on with Basic only after a 404.
        if (request.getMethod().equals("POST") && request.getRequestURI().equals(SESSION) && !app.maps(SESSION)) {
            JsonHttp.send(response, noSessions());
            return;
        }
        Route route = routeOf(request);
        if (route != null && route.isCsrfExempt(request)) {
            routes.access().skipCsrf(request);
        }
        chain.doFilter(request, response);
    }

    static HttpError noSessions() {
        return HttpError.notFound("There is no CouchDB cookie login here. Send an Authorization header.");
    }

    /** Asks the mapping too, so that no handler of the app that outranks ours loses its protection. */
    private @Nullable Route routeOf(HttpServletRequest request) {
        RequestPath earlier = (RequestPath) request.getAttribute(ServletRequestPathUtils.PATH_ATTRIBUTE);
        try {
            ServletRequestPathUtils.parseAndCache(request);
            return routes.find(request) == null ? null : Route.chosenFor(request);
        } catch (Exception e) {
            // The request is malformed; the dispatcher will find the same, and answer.
            return null;
        } finally {
            ServletRequestPathUtils.setParsedRequestPath(earlier, request);
        }
    }
}
