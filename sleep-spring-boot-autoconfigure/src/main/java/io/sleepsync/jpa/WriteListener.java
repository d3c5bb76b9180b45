package io.sleepsync.jpa;

import io.sleepsync.capture.Capture;
import io.sleepsync.capture.Recording;
import io.sleepsync.jpa.Reactions.Reaction;
import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedState.Journaling;
import io.sleepsync.store.Key.Kind;
import io.sleepsync.store.Publisher;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.event.service.spi.EventListenerRegistry;
import org.hibernate.event.spi.EventSource;
import org.hibernate.event.spi.EventType;
import org.hibernate.event.spi.MergeContext;
import org.hibernate.event.spi.MergeEvent;
import org.hibernate.event.spi.MergeEventListener;
import org.hibernate.event.spi.PostDeleteEvent;
import org.hibernate.event.spi.PostDeleteEventListener;
import org.hibernate.event.spi.PostInsertEvent;
import org.hibernate.event.spi.PostInsertEventListener;
import org.hibernate.event.spi.PostUpdateEvent;
import org.hibernate.event.spi.PostUpdateEventListener;
import org.hibernate.event.spi.PostUpsertEvent;
import org.hibernate.event.spi.PostUpsertEventListener;
import org.hibernate.metamodel.mapping.PluralAttributeMapping;
import org.hibernate.persister.entity.EntityPersister;

/** Turns Hibernate's entity events into keys. It loads, locks and maps nothing. */
final class WriteListener
        implements PostInsertEventListener,
                PostUpdateEventListener,
                PostDeleteEventListener,
                PostUpsertEventListener,
                MergeEventListener {

    private static final Log log = LogFactory.getLog(WriteListener.class);

    private final Map<String, List<Reaction>> byEntity = new HashMap<>();
    /** For each entity, the feeds that its collections reach, which a stateless session writes without usable events. */
    private final Map<String, List<Feed>> reachedByCollections = new HashMap<>();

    private final List<Feed> feeds;
    private final Publisher publisher;

    private WriteListener(SessionFactoryImplementor factory, List<Reactions> all, Publisher publisher) {
        this.feeds = all.stream().map(reactions -> reactions.feed).toList();
        this.publisher = publisher;
        factory.getMappingMetamodel().forEachEntityDescriptor(type -> {
            List<Reaction> reactions =
                    all.stream().flatMap(feed -> feed.to(type).stream()).toList();
            if (!reactions.isEmpty()) {
                byEntity.put(type.getEntityName(), reactions);
            }
            for (Attribute attribute : Attribute.of(type)) {
                PluralAttributeMapping plural = attribute.plural();
                all.stream()
                        .filter(feed -> plural != null
                                && feed.reachOf(plural.getCollectionDescriptor()) != Reactions.Reach.NEVER)
                        .forEach(feed -> reachedByCollections
                                .computeIfAbsent(type.getEntityName(), name -> new ArrayList<>())
                                .add(feed.feed));
            }
        });
    }

    /** Appends listeners, and so takes none of the hooks of which Hibernate has only one. */
    static void install(SessionFactoryImplementor factory, List<Reactions> all, Publisher publisher) {
        WriteListener entities = new WriteListener(factory, all, publisher);
        EventListenerRegistry registry = factory.getEventEngine().getListenerRegistry();
        registry.appendListeners(EventType.POST_INSERT, entities);
        registry.appendListeners(EventType.POST_UPDATE, entities);
        registry.appendListeners(EventType.POST_DELETE, entities);
        registry.appendListeners(EventType.POST_UPSERT, entities);
        registry.appendListeners(EventType.MERGE, entities);
        CollectionListener collections = new CollectionListener(factory, all, entities);
        registry.appendListeners(EventType.PRE_COLLECTION_RECREATE, collections);
        registry.appendListeners(EventType.PRE_COLLECTION_UPDATE, collections);
        registry.appendListeners(EventType.PRE_COLLECTION_REMOVE, collections);
    }

    @Override
    public void onPostInsert(PostInsertEvent event) {
        react(
                event.getSession(),
                new Write(event.getPersister(), Kind.INSERT, event.getId(), event.getEntity(), null, event.getState()));
    }

    @Override
    public void onPostUpdate(PostUpdateEvent event) {
        react(
                event.getSession(),
                new Write(
                        event.getPersister(),
                        Kind.UPDATE,
                        event.getId(),
                        event.getEntity(),
                        event.getOldState(),
                        event.getState()));
    }

    @Override
    public void onPostDelete(PostDeleteEvent event) {
        react(
                event.getSession(),
                new Write(
                        event.getPersister(),
                        Kind.DELETE,
                        event.getId(),
                        event.getEntity(),
                        event.getDeletedState(),
                        null));
    }

    @Override
    public void onPostUpsert(PostUpsertEvent event) {
        react(
                event.getSession(),
                new Write(event.getPersister(), Kind.UPDATE, event.getId(), event.getEntity(), null, event.getState()));
    }

    /** A save that changes nothing raises no other event, and only potential subscribers care for it. */
    @Override
    public void onMerge(MergeEvent event) {
        Object saved = event.getResult();
        if (saved == null || !event.getSession().isTransactionInProgress()) {
            return;
        }
        for (Feed feed : feeds) {
            if (feed.type().isInstance(saved) && publisher.journaling(feed) == Journaling.POTENTIAL) {
                EntityPersister type = event.getFactory().getMappingMetamodel().getEntityDescriptor(feed.type());
                Object id = Entities.idOf(type, saved);
                if (id != null) {
                    record(
                            event.getSession(),
                            keys -> keys.row(feed, Kind.SAVE, IdCodec.of(type).format(id)));
                }
            }
        }
    }

    @Override
    public void onMerge(MergeEvent event, MergeContext copied) {
        onMerge(event);
    }

    @Override
    public boolean requiresPostCommitHandling(EntityPersister type) {
        return false;
    }

    void react(SharedSessionContractImplementor session, Write write) {
        List<Reaction> reactions = byEntity.get(write.type().getEntityName());
        if (reactions != null) {
            record(session, keys -> reactions.forEach(reaction -> reaction.accept(keys, write)));
        }
        if (!(session instanceof EventSource)) {
            reachedByCollections
                    .getOrDefault(write.type().getEntityName(), List.of())
                    .forEach(feed -> record(session, keys -> keys.unknownRows(feed)));
        }
    }

    /** What cannot be put into keys, such as an id with a null in it, is left to a scan and never fails the flush. */
    void record(SharedSessionContractImplementor session, Consumer<Recording> writes) {
        Capture.record(session.getJdbcCoordinator().getLogicalConnection().getPhysicalConnection(), keys -> {
            try {
                writes.accept(keys);
            } catch (RuntimeException e) {
                log.debug("A write could not be traced to its rows, so the feeds are scanned", e);
                feeds.forEach(keys::unknownRows);
            }
        });
    }
}
