package io.sleepsync.store;

import java.util.List;
import java.util.Optional;

/** The feeds that this instance knows. Others in the same database belong to other versions of the app. */
public record FeedCatalog(List<Feed> all) {

    /** Finds a feed by its path as people type it: the slashes at either end do not matter. */
    public Optional<Feed> byPath(String path) {
        String wanted = normalize(path);
        return all.stream().filter(feed -> feed.path().equals(wanted)).findFirst();
    }

    public Optional<Feed> byType(Class<?> entityType) {
        return all.stream().filter(feed -> feed.type() == entityType).findFirst();
    }

    public static String normalize(String path) {
        return "/" + path.strip().replaceAll("^/+|/+$", "");
    }
}
