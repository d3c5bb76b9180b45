package io.sleepsync.web;

import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedCatalog;
import java.util.function.Supplier;
import org.springframework.beans.factory.SmartInitializingSingleton;

/** Gives every routed feed its routes, once the app has all of its own. */
public final class FeedRoutes implements SmartInitializingSingleton {

    private final Supplier<FeedCatalog> catalog;
    private final Routes routes;
    private final FeedResponses responses;

    public FeedRoutes(Supplier<FeedCatalog> catalog, Routes routes, FeedResponses responses) {
        this.catalog = catalog;
        this.routes = routes;
        this.responses = responses;
    }

    @Override
    public void afterSingletonsInstantiated() {
        catalog.get().all().stream().filter(Feed::routed).forEach(this::add);
    }

    private void add(Feed feed) {
        routes.add(feed, "/_changes", true, responses::changes);
    }
}
