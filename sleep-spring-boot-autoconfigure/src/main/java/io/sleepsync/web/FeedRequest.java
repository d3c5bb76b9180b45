package io.sleepsync.web;

import io.sleepsync.store.Feed;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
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

    /** The partition is null for a caller who needs a tenant and has none. */
    static FeedRequest of(
            Feed feed,
            @Nullable String partition,
            Access access,
            HttpServletRequest http,
            HttpServletResponse response) {
        if (partition == null) {
            throw HttpError.forbidden("This feed is kept per tenant, and the request has none.");
        }
        return new FeedRequest(feed, partition, access.login(http), http, response);
    }

    @Nullable
    String user() {
        return login == null ? null : login.name();
    }

    void requireMethod(String... methods) {
        HttpError.requireMethod(http, response, methods);
    }

    boolean is(String method) {
        return http.getMethod().equals(method);
    }
}
