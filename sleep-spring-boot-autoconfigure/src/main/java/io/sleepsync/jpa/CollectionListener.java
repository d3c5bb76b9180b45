package io.sleepsync.jpa;

import io.sleepsync.capture.Recording;
import io.sleepsync.jpa.Reactions.Reach;
import io.sleepsync.store.Feed;
import io.sleepsync.store.Key.Kind;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.CollectionEntry;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.event.spi.AbstractCollectionEvent;
import org.hibernate.event.spi.EventSource;
import org.hibernate.event.spi.PreCollectionRecreateEvent;
import org.hibernate.event.spi.PreCollectionRecreateEventListener;
import org.hibernate.event.spi.PreCollectionRemoveEvent;
import org.hibernate.event.spi.PreCollectionRemoveEventListener;
import org.hibernate.event.spi.PreCollectionUpdateEvent;
import org.hibernate.event.spi.PreCollectionUpdateEventListener;
import org.hibernate.persister.collection.CollectionPersister;
import org.hibernate.persister.entity.EntityPersister;

/** A write of a collection is a write of its owner. It listens before the write, while the old elements are known. */
final class CollectionListener
        implements PreCollectionRecreateEventListener,
                PreCollectionUpdateEventListener,
                PreCollectionRemoveEventListener {

    private final Map<String, Map<Feed, Reach>> reaches = new HashMap<>();
    private final WriteListener entities;

    CollectionListener(SessionFactoryImplementor factory, List<Reactions> all, WriteListener entities) {
        this.entities = entities;
        factory.getMappingMetamodel()
                .forEachCollectionDescriptor(collection -> all.forEach(feed -> {
                    Reach reach = feed.reachOf(collection);
                    if (reach != Reach.NEVER) {
                        reaches.computeIfAbsent(collection.getRole(), role -> new HashMap<>())
                                .put(feed.feed, reach);
                    }
                }));
    }

    @Override
    public void onPreRecreateCollection(PreCollectionRecreateEvent event) {
        react(event, false);
    }

    @Override
    public void onPreUpdateCollection(PreCollectionUpdateEvent event) {
        react(event, true);
    }

    @Override
    public void onPreRemoveCollection(PreCollectionRemoveEvent event) {
        react(event, true);
    }

    private void react(AbstractCollectionEvent event, boolean existed) {
        PersistentCollection<?> collection = event.getCollection();
        // A stateless session's events have no session. The event for the owner covers them.
        if (collection == null || !(collection.getSession() instanceof EventSource session)) {
            return;
        }
        CollectionEntry entry = session.getPersistenceContextInternal().getCollectionEntry(collection);
        CollectionPersister role =
                entry == null ? null : existed ? entry.getLoadedPersister() : entry.getCurrentPersister();
        if (role == null || role.isInverse()) {
            return;
        }
        Object owner = event.getAffectedOwnerOrNull();
        EntityPersister type = owner == null ? role.getOwnerEntityPersister() : session.getEntityPersister(null, owner);
        Object id = owner == null ? event.getAffectedOwnerIdOrNull() : Entities.idOf(type, owner);
        if (id != null) {
            entities.react(session, new Write(type, Kind.UPDATE, id, owner, null, null));
        }

        reaches.getOrDefault(role.getRole(), Map.of())
                .forEach((feed, reach) -> entities.record(session, keys -> {
                    boolean nothingWritten = !existed && collection.empty();
                    boolean removal = event instanceof PreCollectionRemoveEvent;
                    if (reach == Reach.ALWAYS
                            ? !nothingWritten
                            : !removal && takesFromOthers(collection, role, existed, keys)) {
                        keys.unknownRows(feed);
                    }
                }));
    }

    private static boolean takesFromOthers(
            PersistentCollection<?> collection, CollectionPersister role, boolean existed, Recording keys) {
        if (!collection.wasInitialized()) {
            return true;
        }
        Set<Object> before = Collections.newSetFromMap(new IdentityHashMap<>());
        if (existed) {
            before.addAll(Attribute.elements(collection.getStoredSnapshot()));
        }
        for (Iterator<?> entries = collection.entries(role); entries.hasNext(); ) {
            Object element = collection.getElement(entries.next());
            if (!before.contains(element) && !keys.isInserted(element)) {
                return true;
            }
        }
        return false;
    }
}
