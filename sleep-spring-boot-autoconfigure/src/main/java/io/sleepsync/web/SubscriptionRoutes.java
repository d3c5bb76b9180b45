package io.sleepsync.web;

import io.sleepsync.follow.Owner;
import io.sleepsync.follow.PartitionPath;
import io.sleepsync.follow.Subscriptions;
import io.sleepsync.store.Daemons;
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
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.util.StringUtils;

/**
 * The routes by which callers subscribe. They need no CSRF token, since no other site can make a browser send a DELETE
 * or a JSON POST without the app's CORS settings allowing it.
 */
public final class SubscriptionRoutes implements SmartInitializingSingleton, AutoCloseable {

    private static final String SUFFIX = "/_subscriptions";
    private static final String ID = "sleepSubscription";

    private final Routes routes;
    private final List<Feed> feeds;
    private final Exchanges exchanges;
    private final SubscriptionDesk desk;
    private final Owners owners;
    private final AllowedCallbacks allowed;
    private final DeltaFormat deltaFormat;

    /** Not the feeds' readers: subscribing can wait seconds for a feed's lock or its backlog. */
    private final ExecutorService clerks = Executors.newFixedThreadPool(2, new Daemons("web-subscribe"));

    /** The format is that of the routes taken over from mu-semtech's delta service. */
    public SubscriptionRoutes(
            Routes routes,
            Exchanges exchanges,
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
        this.exchanges = exchanges;
        this.desk = new SubscriptionDesk(subscriptions);
        this.owners = owners;
        this.allowed = allowed;
        this.deltaFormat = deltaFormat;
    }

    @Override
    public void afterSingletonsInstantiated() {
        for (Feed feed : feeds) {
            routes.add(feed, SUFFIX, this::collection);
            routes.add(feed, SUFFIX + "/", this::collection);
            routes.add(feed, SUFFIX + "/{" + ID + "}", this::single);
        }
        for (Differences differences : Differences.values()) {
            routes.add(
                    "/registerFor" + StringUtils.capitalize(differences.label()) + "Differences",
                    request -> true,
                    (request, response) -> registerForAll(differences, request, response));
        }
    }

    @Override
    public void close() {
        clerks.shutdown();
    }

    private void collection(FeedRequest request) throws IOException {
        request.requireMethod("GET", "POST");
        HttpServletRequest http = request.http();
        Feed feed = request.feed();
        if (request.is("GET")) {
            reply(http, request.response(), () -> listing(desk.list(feed, request.partition(), request.user())));
            return;
        }
        Subscriptions.Request wish = SubscriptionBody.read(http, SubscriptionBody.FOR_ONE_FEED, allowed)
                .request(Differences.EFFECTIVE, DeltaFormat.CHANGES);
        Supplier<Owner> owner = owner(http, feed, request.partition());
        String collection = StringUtils.trimTrailingCharacter(http.getRequestURI(), '/');
        reply(http, request.response(), () -> {
            Subscriptions.Entry entry = desk.subscribe(feed, request.partition(), owner.get(), wish);
            String location = collection + "/" + entry.subscription().id();
            return new Outcome(entry.created() ? 201 : 200, desk.withSecret(feed, entry), location);
        });
    }

    private void single(FeedRequest request) throws IOException {
        request.requireMethod("GET", "DELETE");
        String id = Routes.variable(request.http(), ID);
        boolean read = request.is("GET");
        reply(request.http(), request.response(), () -> {
            if (read) {
                return new Outcome(200, desk.find(request.feed(), request.partition(), request.user(), id), null);
            }
            desk.remove(request.feed(), request.partition(), request.user(), id);
            return new Outcome(204, null, null);
        });
    }

    private void registerForAll(Differences differences, HttpServletRequest http, HttpServletResponse response)
            throws IOException {
        HttpError.requireMethod(http, response, "POST", "PUT");
        Map<Feed, Supplier<Owner>> readable = new LinkedHashMap<>();
        for (Feed feed : feeds) {
            // This route is outside the feeds' paths, so their URL rules have not been asked yet.
            if (!feed.partitioning().isSplit()
                    && routes.access().allows(feed, Map.of())
                    && owners.maySend("GET", readPath(http, feed, Partitioning.WHOLE))
                    && owners.maySend("POST", servletPrefix(http) + Routes.pathOf(feed, SUFFIX))) {
                readable.put(feed, owner(http, feed, Partitioning.WHOLE));
            }
        }
        if (readable.isEmpty()) {
            throw routes.access().refusal(http, response);
        }
        Subscriptions.Request wish = SubscriptionBody.read(http, SubscriptionBody.FOR_ALL_FEEDS, allowed)
                .request(differences, deltaFormat);
        reply(http, response, () -> {
            List<Map<String, Object>> made = new ArrayList<>();
            readable.forEach((feed, owner) ->
                    made.add(desk.withSecret(feed, desk.subscribe(feed, Partitioning.WHOLE, owner.get(), wish))));
            return listing(made);
        });
    }

    /** Leaves the request's thread, which under open-in-view may hold a connection since the caller was checked. */
    private void reply(HttpServletRequest http, HttpServletResponse response, Supplier<Outcome> work)
            throws IOException {
        CompletableFuture<Outcome> outcome = CompletableFuture.supplyAsync(work, clerks);
        exchanges.serve(http, response, 1, exchange -> {
            exchange.await(outcome, done -> done.send(exchange));
            return () -> false;
        });
    }

    private static Outcome listing(List<Map<String, Object>> subscriptions) {
        return new Outcome(200, Map.of("subscriptions", subscriptions), null);
    }

    private Supplier<Owner> owner(HttpServletRequest http, Feed feed, String partition) {
        Access.Login login = routes.access().login(http);
        return owners.describe(login == null ? null : login.name(), feed, partition, readPath(http, feed, partition));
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
