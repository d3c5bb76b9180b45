package io.sleepsync.web;

import io.sleepsync.store.Feed;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.core.env.Environment;
import org.springframework.web.bind.annotation.CrossOrigin;
import org.springframework.web.cors.CorsConfiguration;
import org.springframework.web.cors.CorsConfigurationSource;
import org.springframework.web.servlet.HandlerMapping;

/** Opens a feed to the origins that {@code @CrossOrigin} lets read the app's own collection at the feed's path. */
public final class FeedCors {

    private final AppRoutes app;
    private final Environment environment;

    public FeedCors(AppRoutes app, Environment environment) {
        this.app = app;
        this.environment = environment;
    }

    /** The mapping takes a route's CORS settings only from annotations, so ours join its global ones. */
    void carryOver(List<Feed> feeds, Set<String> suffixes) {
        Map<String, CorsConfiguration> byPattern = new HashMap<>();
        for (Feed feed : feeds) {
            app.at(feed.path())
                    .map(AppRoute::crossOrigin)
                    .filter(annotations -> !annotations.isEmpty())
                    .findFirst()
                    .map(this::configuration)
                    .ifPresent(cors -> suffixes.forEach(suffix -> byPattern.put(Routes.pathOf(feed, suffix), cors)));
        }
        if (byPattern.isEmpty()) {
            return;
        }
        CorsConfigurationSource global = app.mapping().getCorsConfigurationSource();
        app.mapping().setCorsConfigurationSource(request -> {
            CorsConfiguration carried = Route.chosenFor(request) != null
                    ? byPattern.get(
                            String.valueOf(request.getAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE)))
                    : null;
            CorsConfiguration general = global == null ? null : global.getCorsConfiguration(request);
            return general == null ? carried : general.combine(carried);
        });
    }

    private CorsConfiguration configuration(List<CrossOrigin> annotations) {
        CorsConfiguration cors = new CorsConfiguration();
        cors.setAllowedMethods(List.of("GET", "HEAD", "POST", "PUT"));
        for (CrossOrigin annotation : annotations) {
            resolve(annotation.origins()).forEach(cors::addAllowedOrigin);
            resolve(annotation.originPatterns()).forEach(cors::addAllowedOriginPattern);
            resolve(annotation.allowedHeaders()).forEach(cors::addAllowedHeader);
            resolve(annotation.exposedHeaders()).forEach(cors::addExposedHeader);
            resolve(annotation.allowCredentials()).map(Boolean::valueOf).forEach(cors::setAllowCredentials);
            resolve(annotation.allowPrivateNetwork()).map(Boolean::valueOf).forEach(cors::setAllowPrivateNetwork);
            if (annotation.maxAge() >= 0) {
                cors.setMaxAge(annotation.maxAge());
            }
        }
        return cors.applyPermitDefaultValues();
    }

    /** Drops only what the annotation leaves unset. A placeholder that is empty stays, and allows nothing. */
    private Stream<String> resolve(String... values) {
        return Stream.of(values).filter(value -> !value.isEmpty()).map(environment::resolvePlaceholders);
    }
}
