package io.sleepsync.web;

import jakarta.servlet.http.HttpServletRequest;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.web.servlet.HandlerExecutionChain;
import org.springframework.web.servlet.HandlerMapping;

/** Puts our routes before functional endpoints, which Spring asks first, so that their {@code /dogs/{id}} loses too. */
public record RoutePrecedence(Routes routes) implements HandlerMapping, Ordered {

    private static final int ORDER_OF_FUNCTIONAL_ENDPOINTS = -1;

    @Override
    public @Nullable HandlerExecutionChain getHandler(HttpServletRequest request) throws Exception {
        return routes.find(request);
    }

    @Override
    public boolean usesPathPatterns() {
        return true;
    }

    @Override
    public int getOrder() {
        return ORDER_OF_FUNCTIONAL_ENDPOINTS - 1;
    }
}
