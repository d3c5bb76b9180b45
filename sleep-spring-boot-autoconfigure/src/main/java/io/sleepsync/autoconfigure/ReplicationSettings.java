package io.sleepsync.autoconfigure;

import io.sleepsync.autoconfigure.ReplicationProperties.Replication;
import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedCatalog;
import io.sleepsync.store.Partitioning;
import io.sleepsync.store.SetupException;
import io.sleepsync.wire.Remote;
import io.sleepsync.wire.RemoteFeed;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.util.AntPathMatcher;

/** Reads and checks one replication's settings. No message repeats a value, which may hold credentials. */
record ReplicationSettings(String name, Replication given) {

    private static final Duration LONGEST = Duration.ofDays(365);
    private static final AntPathMatcher PATHS = new AntPathMatcher();

    void check() {
        require(!given.source().isBlank(), "source", "Set it to the URL of a feed or a local feed's path.");
        require(!given.target().isBlank(), "target", "Set it to an entity's name or a CouchDB database's URL.");
        require(given.batchSize() > 0, "batch-size", "Set it to 1 or more.");
        requireSpan(given.interval(), "interval");
        requireSpan(given.timeout(), "timeout");
        require(fromUrl() || given.sourceHeaders().isEmpty(), "source-headers", "A local feed takes none.");
        require(toUrl() || given.targetHeaders().isEmpty(), "target-headers", "An entity takes none.");
        require(!toUrl() || !given.keepNewer(), "keep-newer", "It applies only to an entity.");
        require(
                !byCouchDb() || (fromUrl() && toUrl()),
                "replicate-url",
                "Give source and target as URLs that CouchDB can reach.");
    }

    boolean fromUrl() {
        return given.source().contains(":");
    }

    boolean toUrl() {
        return given.target().contains(":");
    }

    boolean byCouchDb() {
        return !given.replicateUrl().isBlank();
    }

    Remote remoteSource() {
        checked("source", () -> RemoteFeed.locate(given.source(), Map.of()));
        return checked("source-headers", () -> RemoteFeed.locate(given.source(), given.sourceHeaders()));
    }

    Remote remoteTarget() {
        checked("target", () -> new Remote(given.target(), Map.of()));
        return checked("target-headers", () -> new Remote(given.target(), given.targetHeaders()));
    }

    Remote replicator() {
        Remote replicator = checked("replicate-url", () -> new Remote(given.replicateUrl(), Map.of()));
        require(label(replicator).endsWith("/_replicate"), "replicate-url", "It must end in /_replicate.");
        return replicator;
    }

    String localPath() {
        return FeedCatalog.normalize(given.source().strip().replaceFirst("/_changes/*$", ""));
    }

    Feed localFeed(FeedCatalog feeds) {
        String path = localPath();
        List<String> paths = feeds.all().stream().map(Feed::path).toList();
        Feed feed = feeds.byPath(path)
                .or(() -> feeds.all().stream()
                        .filter(candidate -> PATHS.match(candidate.path(), path))
                        .findFirst())
                .orElseThrow(
                        () -> mistake("source", "It is neither an http(s) URL nor one of the feeds " + paths + "."));
        require(!path.contains("{"), "source", "Name one partition: give each path variable a value.");
        require(feed.partitioning().currentTenant() == null, "source", "A feed with tenants cannot be a local source.");
        require(
                feed.content() == Feed.Content.DOCUMENTS,
                "source",
                "That feed has no documents: set document in its @Syncable.");
        return feed;
    }

    String localPartition(Feed feed) {
        Map<String, String> values = PATHS.extractUriTemplateVariables(feed.path(), localPath());
        return Partitioning.key(feed.partitioning().variables().stream()
                .map(variable -> values.getOrDefault(variable, ""))
                .toList());
    }

    static String label(Remote remote) {
        return remote.toString().replaceAll("/+$", "");
    }

    <V> V checked(String property, Supplier<V> make) {
        try {
            return make.get();
        } catch (IllegalArgumentException e) {
            throw mistake(property, String.valueOf(e.getMessage()));
        }
    }

    void require(boolean condition, String property, String fix) {
        if (!condition) {
            throw mistake(property, fix);
        }
    }

    SetupException mistake(String property, String fix) {
        return new SetupException("sleep.replications." + name + "." + property + " cannot be used as it is.", fix);
    }

    private void requireSpan(Duration span, String property) {
        boolean valid = span.compareTo(Duration.ZERO) > 0 && span.compareTo(LONGEST) <= 0;
        require(valid, property, "Set it to a time between 1ms and 365d.");
    }
}
