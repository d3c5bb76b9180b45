package io.sleepsync.web;

import io.sleepsync.store.Feed;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import org.springframework.http.server.PathContainer;
import org.springframework.web.HttpRequestHandler;
import org.springframework.web.servlet.HandlerExecutionChain;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.mvc.method.RequestMappingInfo;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;
import org.springframework.web.util.ServletRequestPathUtils;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;

/**
 * Adds our routes to the app's own handler mapping, so that its interceptors and CORS settings apply. A route matches
 * on its path alone: under a further condition a request could fall through to the app's {@code /dogs/{id}}.
 */
public final class Routes {

    /** Answers a caller whom the feed's rule has let in. It refuses by throwing {@link HttpError}. */
    interface FeedHandler {
        void handle(FeedRequest request) throws IOException;
    }

    private final AppRoutes app;
    private final Access access;
    private final List<PathPattern> patterns = new CopyOnWriteArrayList<>();

    public Routes(ApplicationContext context, AppRoutes app) {
        this.app = app;
        this.access = Access.of(context);
    }

    /**
     * Serves a path, for every method, to the callers whom the feed's {@code access} rule lets in.
     *
     * @param csrfExempt which requests change nothing, or cannot be forged by another site; it runs before
     *     authentication
     * @throws SetupException if the rule is missing or cannot be enforced
     */
    public void serve(String path, Feed feed, Predicate<HttpServletRequest> csrfExempt, HttpRequestHandler handler) {
        access.validate(feed);
        add(path, csrfExempt, (request, response) -> {
            if (!access.allows(feed, variables(request, feed))) {
                throw access.refusal(request, response);
            }
            handler.handleRequest(request, response);
        });
    }

    /** Serves {@code feed.path() + suffix} under the feed's rule, from the caller's partition, with no CSRF token. */
    void add(Feed feed, String suffix, FeedHandler handler) {
        serve(pathOf(feed, suffix), feed, request -> true, (request, response) -> {
            if (access.evadesRuleOnGet(request)) {
                throw access.refusal(request, response);
            }
            String partition = feed.partitioning()
                    .keyForCaller(List.copyOf(variables(request, feed).values()));
            handler.handle(FeedRequest.of(feed, partition, access, request, response));
        });
    }

    /** Serves a path under no rule but the app's URL rules, unless the app maps that path itself. */
    void add(String path, Predicate<HttpServletRequest> csrfExempt, HttpRequestHandler handler) {
        if (app.maps(path)) {
            return;
        }
        RequestMappingHandlerMapping mapping = app.mapping();
        RequestMappingInfo info = RequestMappingInfo.paths(path)
                .options(mapping.getBuilderConfiguration())
                .build();
        mapping.registerMapping(info, new Route(handler, csrfExempt), Route.HANDLE);
        patterns.add(PathPatternParser.defaultInstance.parse(path));
    }

    Access access() {
        return access;
    }

    /** The mapping's choice for a request whose path has been parsed, if that is one of our routes. */
    @Nullable
    HandlerExecutionChain find(HttpServletRequest request) throws Exception {
        PathContainer path =
                ServletRequestPathUtils.getParsedRequestPath(request).pathWithinApplication();
        if (patterns.stream().noneMatch(pattern -> pattern.matches(path))) {
            return null;
        }
        HandlerExecutionChain found = app.mapping().getHandler(request);
        return Route.chosenFor(request) == null ? null : found;
    }

    static String pathOf(Feed feed, String suffix) {
        return feed.path().equals("/") ? suffix : feed.path() + suffix;
    }

    /** The decoded value of a variable of the matched route. */
    static String variable(HttpServletRequest request, String name) {
        Map<?, ?> all = (Map<?, ?>) request.getAttribute(HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE);
        return (String) Objects.requireNonNull(all.get(name));
    }

    private static Map<String, String> variables(HttpServletRequest request, Feed feed) {
        Map<String, String> variables = new LinkedHashMap<>();
        feed.partitioning().variables().forEach(name -> variables.put(name, variable(request, name)));
        return variables;
    }
}
