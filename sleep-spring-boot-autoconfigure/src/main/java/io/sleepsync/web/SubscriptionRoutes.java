package io.sleepsync.web;

import io.sleepsync.follow.Owner;
import io.sleepsync.follow.PartitionPath;
import io.sleepsync.follow.Subscription;
import io.sleepsync.follow.Subscriptions;
import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedCatalog;
import io.sleepsync.store.Partitioning;
import io.sleepsync.wire.AllowedCallbacks;
import io.sleepsync.wire.DeltaFormat;
import io.sleepsync.wire.Differences;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.http.HttpHeaders;
import org.springframework.util.StringUtils;

/**
 * The routes by which callers subscribe. They need no CSRF token, since no other site can make a browser send a DELETE
 * or a JSON POST without the app's CORS settings allowing it.
 */
public final class SubscriptionRoutes implements SmartInitializingSingleton {

    private static final String SUFFIX = "/_subscriptions";
    private static final String ID = "sleepSubscription";

    private final Routes routes;
    private final List<Feed> feeds;
    private final Subscriptions subscriptions;
    private final Owners owners;
    private final AllowedCallbacks allowed;
    private final DeltaFormat deltaFormat;

    /** The format is that of the routes taken over from mu-semtech's delta service. */
    public SubscriptionRoutes(
            Routes routes,
            FeedCatalog catalog,
            Subscriptions subscriptions,
            Owners owners,
            AllowedCallbacks allowed,
            DeltaFormat deltaFormat) {
        this.routes = routes;
        // A feed of triples has no changes to serve, and is there for subscribers alone.
        this.feeds = catalog.all().stream()
                .filter(feed -> feed.routed() || feed.content() == Feed.Content.TRIPLES)
                .toList();
        this.subscriptions = subscriptions;
        this.owners = owners;
        this.allowed = allowed;
        this.deltaFormat = deltaFormat;
    }

    @Override
    public void afterSingletonsInstantiated() {
        for (Feed feed : feeds) {
            routes.add(feed, SUFFIX, true, this::collection);
            routes.add(feed, SUFFIX + "/{" + ID + "}", true, this::single);
        }
        for (Differences differences : Differences.values()) {
            routes.add(
                    "/registerFor" + StringUtils.capitalize(differences.label()) + "Differences",
                    request -> true,
                    (request, response) -> registerForAll(differences, request, response));
        }
    }

    private void collection(FeedRequest request) throws IOException {
        request.requireMethod("GET", "POST");
        if (request.is("GET")) {
            JsonHttp.send(request.response(), 200, Map.of("subscriptions", own(request)));
            return;
        }
        HttpServletRequest http = request.http();
        Subscriptions.Request wish =
                wish(http, SubscriptionBody.FOR_ONE_FEED, Differences.EFFECTIVE, DeltaFormat.CHANGES);
        Subscriptions.Entry entry = subscribe(http, request.feed(), request.partition(), wish);
        request.response()
                .setHeader(
                        HttpHeaders.LOCATION,
                        http.getRequestURI() + "/" + entry.subscription().id());
        JsonHttp.send(request.response(), entry.created() ? 201 : 200, withSecret(request.feed(), entry));
    }

    private void single(FeedRequest request) throws IOException {
        request.requireMethod("GET", "DELETE");
        String id = Routes.variable(request.http(), ID);
        Map<String, Object> found = own(request).stream()
                .filter(view -> id.equals(view.get("id")))
                .findFirst()
                .orElseThrow(() -> HttpError.notFound("You have no such subscription to this feed."));
        if (request.is("DELETE")) {
            subscriptions.remove(request.feed(), request.partition(), nameOf(request.http()), id);
            request.response().setStatus(204);
        } else {
            JsonHttp.send(request.response(), 200, found);
        }
    }

    private void registerForAll(Differences differences, HttpServletRequest http, HttpServletResponse response)
            throws IOException {
        HttpError.requireMethod(http, response, "POST", "PUT");
        // This route is outside the feeds' paths, so their URL rules have not been asked yet.
        List<Feed> readable = feeds.stream()
                .filter(feed -> !feed.partitioning().isSplit()
                        && routes.access().allows(feed, Map.of())
                        && owners.mayVisit(readPath(http, feed, Partitioning.WHOLE))
                        && owners.mayVisit(servletPrefix(http) + Routes.pathOf(feed, SUFFIX)))
                .toList();
        if (readable.isEmpty()) {
            throw routes.access().refusal(http, response);
        }
        Subscriptions.Request wish = wish(http, SubscriptionBody.FOR_ALL_FEEDS, differences, deltaFormat);
        List<Map<String, Object>> made = new ArrayList<>();
        for (Feed feed : readable) {
            made.add(withSecret(feed, subscribe(http, feed, Partitioning.WHOLE, wish)));
        }
        JsonHttp.send(response, 200, Map.of("subscriptions", made));
    }

    private Subscriptions.Request wish(
            HttpServletRequest http, List<String> members, Differences differences, DeltaFormat format) {
        if (allowed.isEmpty()) {
            throw HttpError.forbidden(
                    "Subscribing over HTTP is off until sleep.subscriptions.allowed-callbacks lists URL prefixes.");
        }
        String type = Objects.requireNonNullElse(http.getContentType(), "").toLowerCase(Locale.ROOT);
        if (!type.startsWith(JsonHttp.JSON)) {
            throw new HttpError(415, "bad_content_type", "Send the body with Content-Type: application/json.");
        }
        Subscriptions.Request wish = SubscriptionBody.read(http, members).request(differences, format);
        if (!allowed.allows(wish.callback())) {
            throw HttpError.forbidden("The callback starts with no prefix in sleep.subscriptions.allowed-callbacks.");
        }
        return wish;
    }

    private Subscriptions.Entry subscribe(
            HttpServletRequest http, Feed feed, String partition, Subscriptions.Request wish) {
        String path = readPath(http, feed, partition);
        Owner owner = owners.describe(nameOf(http), feed, partition, path);
        try {
            return subscriptions.subscribe(feed, partition, owner, wish);
        } catch (Subscriptions.LimitReached e) {
            throw new HttpError(429, "too_many_subscriptions", String.valueOf(e.getMessage()));
        }
    }

    private List<Map<String, Object>> own(FeedRequest request) {
        return subscriptions.list(request.feed(), request.partition(), nameOf(request.http())).stream()
                .map(entry -> view(request.feed(), entry))
                .toList();
    }

    /** Callers who are not logged in cannot be told apart, so only the first of them learns the secret. */
    private Map<String, Object> withSecret(Feed feed, Subscriptions.Entry entry) {
        Map<String, Object> view = view(feed, entry);
        if (entry.created() || entry.subscription().owner().name() != null) {
            view.put("secret", entry.subscription().secret());
        }
        return view;
    }

    private Map<String, Object> view(Feed feed, Subscriptions.Entry entry) {
        Subscription subscription = entry.subscription();
        Map<String, Object> view = new LinkedHashMap<>();
        view.put("id", subscription.id());
        view.put("feed", PartitionPath.of(feed, subscription.partition()));
        view.put("callback", subscription.callback());
        view.put("differences", subscription.preferences().differences().label());
        view.put("format", subscription.preferences().format().label());
        if (entry.expiresAt() != null) {
            view.put("expires", entry.expiresAt().toString());
        }
        // The last error stays out: it quotes the callback's answer, which the caller may have no other way to read.
        subscriptions.status(subscription).ifPresent(status -> {
            view.put("state", status.state().name().toLowerCase(Locale.ROOT));
            view.put("pending", status.lag());
            view.put("failures", status.failures());
        });
        return view;
    }

    private @Nullable String nameOf(HttpServletRequest http) {
        Access.Login login = routes.access().login(http);
        return login == null ? null : login.name();
    }

    /** Where the same data can be read, as the app's URL rules see it. */
    private static String readPath(HttpServletRequest http, Feed feed, String partition) {
        String path = servletPrefix(http) + PartitionPath.of(feed, partition);
        return feed.routed() ? StringUtils.trimTrailingCharacter(path, '/') + "/_changes" : path;
    }

    private static String servletPrefix(HttpServletRequest http) {
        return http.getPathInfo() == null ? "" : http.getServletPath();
    }
}
