package io.sleepsync.autoconfigure;

import io.sleepsync.autoconfigure.ReplicationProperties.Replication;
import io.sleepsync.follow.Copy;
import io.sleepsync.follow.CouchCopy;
import io.sleepsync.follow.CouchReplicator;
import io.sleepsync.follow.Document;
import io.sleepsync.follow.Follower;
import io.sleepsync.follow.LocalSource;
import io.sleepsync.follow.Pace;
import io.sleepsync.follow.RemoteSource;
import io.sleepsync.follow.Replica;
import io.sleepsync.follow.Source;
import io.sleepsync.follow.Target;
import io.sleepsync.jpa.DocumentBinder;
import io.sleepsync.jpa.EntityCopies;
import io.sleepsync.store.Cursor;
import io.sleepsync.store.Database;
import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedCatalog;
import io.sleepsync.store.Heads;
import io.sleepsync.store.Partitioning;
import io.sleepsync.store.Publisher;
import io.sleepsync.store.SetupException;
import io.sleepsync.wire.Remote;
import io.sleepsync.wire.RemoteFeed;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.util.AntPathMatcher;

/** Checks {@code sleep.replications}, and makes a follower of each. */
final class Replications {

    private static final Log log = LogFactory.getLog(Replications.class);

    private static final int ROWS_AT_ONCE = 2000;
    private static final Duration LONGEST = Duration.ofDays(365);

    private final List<Setup> setups;
    private final Database database;
    private final Heads heads;
    private final Publisher publisher;
    private final FeedCatalog feeds;
    private final ObjectProvider<DocumentBinder> binder;

    Replications(
            Map<String, Replication> settings,
            Database database,
            Heads heads,
            Publisher publisher,
            FeedCatalog feeds,
            ObjectProvider<DocumentBinder> binder) {
        this.setups = settings.entrySet().stream()
                .map(entry -> new Setup(entry.getKey(), entry.getValue()))
                .toList();
        this.database = database;
        this.heads = heads;
        this.publisher = publisher;
        this.feeds = feeds;
        this.binder = binder;
    }

    List<Follower<?>> all() {
        return setups.stream().<Follower<?>>map(Setup::follower).toList();
    }

    private static boolean isUrl(String value) {
        return value.contains(":");
    }

    /** No message repeats a value, which may hold credentials. */
    private final class Setup {

        private final String name;
        private final Replication settings;

        Setup(String name, Replication settings) {
            this.name = name;
            this.settings = settings;
        }

        Follower<?> follower() {
            require(!settings.source().isBlank(), "source", "Set it to the URL of a feed or a local feed's path.");
            require(!settings.target().isBlank(), "target", "Set it to an entity's name or a CouchDB database's URL.");
            require(settings.batchSize() > 0, "batch-size", "Set it to 1 or more.");
            requireSpan(settings.interval(), "interval");
            requireSpan(settings.timeout(), "timeout");
            boolean remote = isUrl(settings.source());
            boolean couch = isUrl(settings.target());
            require(remote || settings.sourceHeaders().isEmpty(), "source-headers", "A local feed takes none.");
            require(couch || settings.targetHeaders().isEmpty(), "target-headers", "An entity takes none.");
            require(!couch || !settings.keepNewer(), "keep-newer", "It applies only to an entity.");
            if (!settings.replicateUrl().isBlank()) {
                require(remote && couch, "replicate-url", "Give source and target as URLs that CouchDB can reach.");
                CouchReplicator replicator =
                        new CouchReplicator(remoteSource(), remoteTarget(), replicator(), settings.timeout());
                return follower(replicator, replicator);
            }
            return follower(source(couch), new Replica(name, database, copy(), prunes()));
        }

        private <T> Follower<T> follower(Source<T> source, Target<T> target) {
            String from = isUrl(settings.source()) ? label(remoteSource()) : localPath();
            String route = from + " -> " + targetLabel();
            require(!from.equals(targetLabel()), "target", "It is the same as the source.");
            log.info("Replication " + name + ": " + route);
            Pace pace = new Pace(settings.batchSize(), settings.interval(), ROWS_AT_ONCE, 0);
            return new Follower<>(name, Follower.Kind.REPLICATION, route, Cursor.START, pace, source, target);
        }

        private Source<Document> source(boolean revisions) {
            if (isUrl(settings.source())) {
                RemoteFeed feed = new RemoteFeed(remoteSource(), settings.timeout());
                return revisions ? RemoteSource.ofRevisions(feed) : RemoteSource.ofDocuments(feed);
            }
            LocalSource.Place place = localSource();
            require(revisions || place.feed().type() != entity(), "target", "It is the source's own entity.");
            return revisions ? LocalSource.ofRevisions(place) : LocalSource.ofDocuments(place);
        }

        private String localPath() {
            return FeedCatalog.normalize(settings.source().strip().replaceFirst("/_changes/*$", ""));
        }

        private LocalSource.Place localSource() {
            String path = localPath();
            AntPathMatcher matcher = new AntPathMatcher();
            List<String> paths = feeds.all().stream().map(Feed::path).toList();
            Feed feed = feeds.byPath(path)
                    .or(() -> feeds.all().stream()
                            .filter(candidate -> matcher.match(candidate.path(), path))
                            .findFirst())
                    .orElseThrow(() ->
                            mistake("source", "It is neither an http(s) URL nor one of the feeds " + paths + "."));
            require(!path.contains("{"), "source", "Name one partition: give each path variable a value.");
            require(
                    feed.partitioning().currentTenant() == null,
                    "source",
                    "A feed with tenants cannot be a local source.");
            require(
                    feed.content() == Feed.Content.DOCUMENTS,
                    "source",
                    "That feed has no documents: set document in its @Syncable.");
            Map<String, String> values = matcher.extractUriTemplateVariables(feed.path(), path);
            String partition = Partitioning.key(feed.partitioning().variables().stream()
                    .map(variable -> values.getOrDefault(variable, ""))
                    .toList());
            return new LocalSource.Place(database, heads, feed, partition);
        }

        private Copy copy() {
            if (isUrl(settings.target())) {
                return new CouchCopy(remoteTarget(), settings.timeout(), database);
            }
            Class<?> entity = entity();
            List<Feed> own = feeds.all().stream()
                    .filter(feed -> feed.type().isAssignableFrom(entity) || entity.isAssignableFrom(feed.type()))
                    .toList();
            own.forEach(publisher::expectOrigins);
            return checked("target", () -> entities().of(entity, own, settings.keepNewer()));
        }

        /** What one source does not list may have come from another. */
        private boolean prunes() {
            return settings.prune() != null
                    ? settings.prune()
                    : setups.stream()
                            .filter(other -> !other.name.equals(name)
                                    && !other.settings.target().isBlank())
                            .noneMatch(other -> other.targetLabel().equals(targetLabel()));
        }

        private String targetLabel() {
            return isUrl(settings.target()) ? label(remoteTarget()) : entity().getSimpleName();
        }

        private String label(Remote remote) {
            return remote.toString().replaceAll("/+$", "");
        }

        private Class<?> entity() {
            return checked("target", () -> entities().find(settings.target().strip()));
        }

        private EntityCopies entities() {
            DocumentBinder available = binder.getIfAvailable();
            if (available == null) {
                throw mistake("target", "It is not an http(s) URL, and the app has no JPA entities.");
            }
            return new EntityCopies(available, database);
        }

        private Remote remoteSource() {
            checked("source", () -> RemoteFeed.locate(settings.source(), Map.of()));
            return checked("source-headers", () -> RemoteFeed.locate(settings.source(), settings.sourceHeaders()));
        }

        private Remote remoteTarget() {
            checked("target", () -> new Remote(settings.target(), Map.of()));
            return checked("target-headers", () -> new Remote(settings.target(), settings.targetHeaders()));
        }

        private Remote replicator() {
            Remote replicator = checked("replicate-url", () -> new Remote(settings.replicateUrl(), Map.of()));
            require(label(replicator).endsWith("/_replicate"), "replicate-url", "It must end in /_replicate.");
            return replicator;
        }

        private <V> V checked(String property, Supplier<V> make) {
            try {
                return make.get();
            } catch (IllegalArgumentException e) {
                throw mistake(property, String.valueOf(e.getMessage()));
            }
        }

        private void requireSpan(Duration span, String property) {
            boolean valid = span.compareTo(Duration.ZERO) > 0 && span.compareTo(LONGEST) <= 0;
            require(valid, property, "Set it to a time between 1ms and 365d.");
        }

        private void require(boolean condition, String property, String fix) {
            if (!condition) {
                throw mistake(property, fix);
            }
        }

        private SetupException mistake(String property, String fix) {
            return new SetupException("sleep.replications." + name + "." + property + " cannot be used as it is.", fix);
        }
    }
}
