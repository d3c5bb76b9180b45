package io.sleepsync.jpa;

import io.sleepsync.DocumentMapper;
import io.sleepsync.Syncable;
import io.sleepsync.store.Database;
import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedCatalog;
import io.sleepsync.store.Feeds;
import io.sleepsync.store.SetupException;
import jakarta.persistence.metamodel.EntityType;
import java.util.List;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Reads a {@code @Syncable} annotation: decides the feed's path, document and partitions, and logs them. */
final class FeedDefiner {

    private record Choice(DocumentShape shape, Feed.Content content, String description) {}

    private static final Log log = LogFactory.getLog(FeedDefiner.class);

    private final Sessions sessions;
    private final Database database;
    private final HostApp host;
    private final DocumentJson json;
    private final MapperTransaction mapperTransaction;

    FeedDefiner(PersistenceUnit unit, Database database, HostApp host) {
        this.sessions = new Sessions(unit.factory());
        this.database = database;
        this.host = host;
        this.json = new DocumentJson(unit.mapper(), sessions.factory);
        this.mapperTransaction = new MapperTransaction(unit.factory(), database.dataSource());
    }

    EntitySource define(EntityType<?> entity) {
        Class<?> type = entity.getJavaType();
        Syncable syncable = type.getAnnotation(Syncable.class);
        String path = pathOf(entity, syncable);
        Node root = new Node(sessions.factory.getMappingMetamodel().getEntityDescriptor(type), List.of());
        for (String embed : syncable.embeds()) {
            if (!root.embed(embed.strip())) {
                throw new SetupException(
                        "@Syncable on " + type.getSimpleName() + " embeds \"" + embed
                                + "\", which is no path of associations.",
                        "Start it with one of "
                                + root.attributes.stream().map(Attribute::name).toList()
                                + ", as in embeds = {\"pets\", \"pets.visits\"}.");
            }
        }
        DocumentMapper<Object> mapper = host.mapperFor(type);
        Choice document = choose(root, syncable, path, mapper);
        Partitioner partitioner = new Partitioner(root, path, sessions);
        if (document.content() == Feed.Content.DOCUMENTS) {
            TenancyCheck.checkAssociations(root);
        }
        TenancyCheck.checkFilters(sessions, database, root);
        Feed feed = new Feed(
                new Feeds(database).register(entity.getName()),
                entity.getName(),
                path,
                type,
                document.content(),
                syncable.history(),
                syncable.access().strip(),
                syncable.routes(),
                partitioner.partitioning());
        log.info("Feed of " + feed.name() + ": " + (feed.routed() ? path + "/_changes" : path + " (no routes)")
                + ", document: " + document.description() + ", access: "
                + (feed.access().isEmpty() ? "as open as the app" : feed.access()) + ", partition: " + partitioner);
        return new EntitySource(
                feed, root, sessions, document.shape(), partitioner, mapper == null ? null : mapperTransaction);
    }

    private String pathOf(EntityType<?> entity, Syncable syncable) {
        if (syncable.path().isBlank()) {
            // Hibernate names a nested class Outer$Inner.
            String name = entity.getName().contains("$") ? entity.getJavaType().getSimpleName() : entity.getName();
            List<String> plurals = DefaultPaths.of(name);
            return syncable.routes() ? host.feedPath(entity.getName(), plurals) : plurals.get(0);
        }
        String path = FeedCatalog.normalize(syncable.path());
        if (!path.matches("(/([^/{}*?#\\s]+|\\{\\w+}))+") || path.endsWith("/_changes")) {
            throw new SetupException(
                    "@Syncable on " + entity.getName() + " has the path \"" + syncable.path()
                            + "\", which cannot be served.",
                    "Give the collection's path, with whole segments as variables and without /_changes, as in"
                            + " path = \"/users/{owner}/notes\".");
        }
        return path;
    }

    private Choice choose(Node root, Syncable syncable, String path, @Nullable DocumentMapper<Object> mapper) {
        Class<?> type = root.javaType();
        Class<?> document = syncable.document();
        if (mapper != null) {
            if (document != void.class) {
                throw new SetupException(
                        type.getSimpleName() + " has both a DocumentMapper bean and document = "
                                + document.getSimpleName() + ".class.",
                        "Remove one of them.");
            }
            return new Choice(
                    DocumentShape.mapper(root, mapper, json), Feed.Content.DOCUMENTS, "by its DocumentMapper");
        }
        if (document.isRecord()) {
            return new Choice(
                    DocumentShape.record(root, document, json), Feed.Content.DOCUMENTS, document.getSimpleName());
        }
        if (document == type || (document == void.class && host.shows(path, type))) {
            return new Choice(DocumentShape.entity(root, json), Feed.Content.DOCUMENTS, "the entity");
        }
        if (document != void.class) {
            throw new SetupException(
                    "@Syncable on " + type.getSimpleName() + " has document = " + document.getSimpleName()
                            + ".class, which is neither the entity nor a record.",
                    "Remove it, and add: @Bean DocumentMapper<" + type.getSimpleName()
                            + "> documents() { return entity -> …; }");
        }
        return new Choice(
                DocumentShape.idsOnly(root, sessions.factory),
                Feed.Content.IDS,
                "none, ids only (no route there returns the entity; to show it, add document = " + type.getSimpleName()
                        + ".class)");
    }
}
