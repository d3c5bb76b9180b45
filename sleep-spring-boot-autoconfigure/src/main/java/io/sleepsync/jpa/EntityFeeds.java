package io.sleepsync.jpa;

import io.sleepsync.Syncable;
import io.sleepsync.capture.Capture;
import io.sleepsync.capture.TrackedTable;
import io.sleepsync.publish.DocumentSource;
import io.sleepsync.store.Database;
import io.sleepsync.store.Feed;
import io.sleepsync.store.Publisher;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.metamodel.EntityType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.hibernate.engine.spi.SessionFactoryImplementor;

/** The feeds of a persistence unit's {@code @Syncable} entities. */
public final class EntityFeeds {

    private final SessionFactoryImplementor factory;
    private final Database database;
    private final List<EntitySource> sources;

    public EntityFeeds(PersistenceUnit unit, Database database, HostApp host) {
        this.factory = unit.factory().unwrap(SessionFactoryImplementor.class);
        this.database = database;
        FeedDefiner definer = new FeedDefiner(unit, database, host);
        this.sources = syncable(unit.factory()).stream().map(definer::define).toList();
    }

    public static List<EntityType<?>> syncable(EntityManagerFactory factory) {
        return factory.getMetamodel().getEntities().stream()
                .filter(entity ->
                        entity.getJavaType() != null && entity.getJavaType().isAnnotationPresent(Syncable.class))
                .sorted(Comparator.comparing(EntityType::getName))
                .toList();
    }

    /** Throws if the feeds of this factory could only run wrongly. */
    public static void checkSupported(EntityManagerFactory factory, String entities) {
        TenancyCheck.checkFactory(new Sessions(factory), entities);
    }

    public List<DocumentSource> sources() {
        return List.copyOf(sources);
    }

    /** Installs the listeners. They record once the returned capture is {@code DataSourceTaps.start}ed. */
    public Capture capture(Publisher publisher, boolean triggers) {
        List<TrackedTable> tables = new ArrayList<>();
        List<Reactions> reactions = new ArrayList<>();
        for (EntitySource source : sources) {
            List<TrackedTable> tracked = TableMap.of(source.feed(), source.root);
            tables.addAll(tracked);
            reactions.add(new Reactions(source.feed(), source.root, tracked));
        }
        Capture capture = new Capture(database, publisher, tables, new EntityStatements(), triggers);
        if (!sources.isEmpty()) {
            WriteListener.install(factory, reactions, publisher);
        }
        return capture;
    }

    /** The text of an id that is given as the entity's own id type, as another kind of number, or as text already. */
    public String idText(Feed feed, Object id) {
        Node root = sources.stream()
                .filter(source -> source.feed().equals(feed))
                .findFirst()
                .orElseThrow()
                .root;
        Class<?> idType = root.type.getIdentifierMapping().getJavaType().getJavaTypeClass();
        try {
            return root.ids.format(idType.isInstance(id) ? id : root.ids.parse(id.toString()));
        } catch (RuntimeException e) {
            throw new IllegalArgumentException(
                    id + " is no id of " + feed.name() + ", which takes a " + idType.getSimpleName(), e);
        }
    }
}
