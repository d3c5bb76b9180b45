package io.sleepsync.autoconfigure;

import static io.sleepsync.autoconfigure.ReplicationSettings.label;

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
import io.sleepsync.store.Publisher;
import io.sleepsync.wire.RemoteFeed;
import java.util.List;
import java.util.Map;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.ObjectProvider;

/** Makes a follower of each of {@code sleep.replications}. */
record Replications(
        Map<String, Replication> given,
        Database database,
        Heads heads,
        Publisher publisher,
        FeedCatalog feeds,
        ObjectProvider<DocumentBinder> binder) {

    private static final Log log = LogFactory.getLog(Replications.class);
    private static final int ROWS_AT_ONCE = 2000;

    List<Follower<?>> all() {
        List<ReplicationSettings> all = given.entrySet().stream()
                .map(entry -> new ReplicationSettings(entry.getKey(), entry.getValue()))
                .toList();
        all.forEach(ReplicationSettings::check);
        return all.stream().<Follower<?>>map(one -> follower(one, all)).toList();
    }

    private Follower<?> follower(ReplicationSettings one, List<ReplicationSettings> all) {
        if (one.byCouchDb()) {
            CouchReplicator replicator = new CouchReplicator(
                    one.remoteSource(),
                    one.remoteTarget(),
                    one.replicator(),
                    one.given().timeout());
            return follower(one, replicator, replicator);
        }
        return follower(one, source(one), new Replica(one.name(), database, copy(one), prunes(one, all)));
    }

    private <T> Follower<T> follower(ReplicationSettings one, Source<T> source, Target<T> target) {
        String from = one.fromUrl() ? label(one.remoteSource()) : one.localPath();
        String to = one.toUrl() ? label(one.remoteTarget()) : entity(one).getSimpleName();
        one.require(!from.equals(to), "target", "It is the same as the source.");
        String route = from + " -> " + to;
        log.info("Replication " + one.name() + ": " + route);
        Pace pace = new Pace(one.given().batchSize(), one.given().interval(), ROWS_AT_ONCE, 0);
        return new Follower<>(one.name(), Follower.Kind.REPLICATION, route, Cursor.START, pace, source, target);
    }

    /** CouchDB is given revisions, and an entity documents. */
    private Source<Document> source(ReplicationSettings one) {
        if (one.fromUrl()) {
            RemoteFeed feed = new RemoteFeed(one.remoteSource(), one.given().timeout());
            return one.toUrl() ? RemoteSource.ofRevisions(feed) : RemoteSource.ofDocuments(feed);
        }
        Feed feed = one.localFeed(feeds);
        one.require(one.toUrl() || feed.type() != entity(one), "target", "It is the source's own entity.");
        LocalSource.Place place = new LocalSource.Place(database, heads, feed, one.localPartition(feed));
        return one.toUrl() ? LocalSource.ofRevisions(place) : LocalSource.ofDocuments(place);
    }

    private Copy copy(ReplicationSettings one) {
        if (one.toUrl()) {
            return new CouchCopy(one.remoteTarget(), one.given().timeout(), database);
        }
        Class<?> entity = entity(one);
        List<Feed> own = feeds.all().stream()
                .filter(feed -> shareRows(feed.type(), entity))
                .toList();
        own.forEach(publisher::expectOrigins);
        return one.checked(
                "target", () -> entities(one).of(entity, own, one.given().keepNewer()));
    }

    /** What one source does not list may have come from another. */
    private boolean prunes(ReplicationSettings one, List<ReplicationSettings> all) {
        Boolean wanted = one.given().prune();
        return wanted != null ? wanted : all.stream().noneMatch(other -> !other.equals(one) && shareTarget(one, other));
    }

    private boolean shareTarget(ReplicationSettings one, ReplicationSettings other) {
        if (one.toUrl() != other.toUrl()) {
            return false;
        }
        return one.toUrl()
                ? label(one.remoteTarget()).equals(label(other.remoteTarget()))
                : shareRows(entity(one), entity(other));
    }

    private static boolean shareRows(Class<?> entity, Class<?> other) {
        return entity.isAssignableFrom(other) || other.isAssignableFrom(entity);
    }

    private Class<?> entity(ReplicationSettings one) {
        return one.checked(
                "target", () -> entities(one).find(one.given().target().strip()));
    }

    private EntityCopies entities(ReplicationSettings one) {
        DocumentBinder available = binder.getIfAvailable();
        if (available == null) {
            throw one.mistake("target", "It is not an http(s) URL, and the app has no JPA entities.");
        }
        return new EntityCopies(available, database);
    }
}
