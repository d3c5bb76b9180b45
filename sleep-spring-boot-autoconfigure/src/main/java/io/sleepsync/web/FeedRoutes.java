package io.sleepsync.web;

import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedCatalog;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.beans.factory.SmartInitializingSingleton;

/** Gives every routed feed its routes, once the app has all of its own. */
public final class FeedRoutes implements SmartInitializingSingleton {

    private final Supplier<FeedCatalog> catalog;
    private final Routes routes;
    private final Map<String, Routes.FeedHandler> handlers;
    private final FeedCors cors;

    public FeedRoutes(
            Supplier<FeedCatalog> catalog,
            Routes routes,
            FeedResponses responses,
            ReplicationSource source,
            FeedCors cors) {
        this.catalog = catalog;
        this.routes = routes;
        this.cors = cors;
        this.handlers = source.handlers();
        handlers.put("/_changes", responses::changes);
    }

    @Override
    public void afterSingletonsInstantiated() {
        List<Feed> feeds = catalog.get().all().stream().filter(Feed::routed).toList();
        for (Feed feed : feeds) {
            // A forged request gains nothing: the forger cannot read the answer, and a form cannot send a checkpoint.
            handlers.forEach((suffix, handler) -> routes.add(feed, suffix, handler));
        }
        cors.carryOver(feeds, handlers.keySet());
    }
}
