package io.sleepsync.web;

import io.sleepsync.store.Feed;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request for one partition of a feed, by a caller who may read it.
 *
 * @param partition the partition's key
 * @param login null if nobody is logged in
 */
record FeedRequest(
        Feed feed,
        String partition,
        Access.@Nullable Login login,
        HttpServletRequest http,
        HttpServletResponse response) {

    /** Must run on the request's thread, which knows the tenant. */
    static FeedRequest of(
            Feed feed,
            List<String> pathValues,
            Access.@Nullable Login login,
            HttpServletRequest http,
            HttpServletResponse response) {
        String partition = feed.partitioning().keyForCaller(pathValues);
        if (partition == null) {
            throw HttpError.forbidden("This feed is kept per tenant, and the request has none.");
        }
        return new FeedRequest(feed, partition, login, http, response);
    }

    void requireMethod(String... methods) {
        HttpError.requireMethod(http, response, methods);
    }

    boolean is(String method) {
        return http.getMethod().equals(method);
    }
}
