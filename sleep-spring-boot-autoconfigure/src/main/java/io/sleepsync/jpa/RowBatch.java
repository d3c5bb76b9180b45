package io.sleepsync.jpa;

import io.sleepsync.jpa.RowWriter.Row;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hibernate.Cache;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.event.service.spi.EventListenerGroups;
import org.hibernate.event.spi.PostDeleteEvent;
import org.hibernate.event.spi.PostDeleteEventListener;
import org.hibernate.event.spi.PostInsertEvent;
import org.hibernate.event.spi.PostInsertEventListener;
import org.hibernate.event.spi.PostUpdateEvent;
import org.hibernate.event.spi.PostUpdateEventListener;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.metamodel.mapping.PluralAttributeMapping;
import org.jspecify.annotations.Nullable;

/**
 * The writes of one transaction to one entity hierarchy. Like statements run together, so that they make JDBC batches,
 * and in an order that satisfies the foreign keys among the rows.
 */
final class RowBatch {

    private final EntityMappingType root;
    private final IdCodec ids;
    private final SharedSessionContractImplementor session;
    private final List<Row> inserted = new ArrayList<>();
    private final List<Row> updated = new ArrayList<>();
    private final List<Row> deleted = new ArrayList<>();
    private @Nullable RowBatch first;

    RowBatch(EntityMappingType root, IdCodec ids, SharedSessionContractImplementor session) {
        this.root = root;
        this.ids = ids;
        this.session = session;
    }

    void put(Row row) {
        (row.stored() == null ? inserted : updated).add(row);
    }

    void delete(Row row) {
        deleted.add(row);
    }

    /** Deletes a row ahead of all else, because its id now belongs to another subclass. */
    void makeWay(Row row) {
        if (first == null) {
            first = new RowBatch(root, ids, session);
        }
        first.delete(row);
    }

    void execute() {
        if (first != null) {
            first.execute();
        }
        List<Row> unfinished = insertRows();
        unfinished.forEach(row -> row.writer().update(row, session));
        for (Row row : updated) {
            if (row.stored() != null && row.writer().differs(row, row.stored(), session)) {
                row.writer().update(row, session);
            }
        }
        replaceCollections();
        deleteRows();
        session.getJdbcCoordinator().executeBatch();
        announce();
    }

    /** After the commit. */
    void evictFromCache() {
        if (session.getFactory().getSessionFactoryOptions().isSecondLevelCacheEnabled()) {
            Cache cache = session.getFactory().getCache();
            for (List<Row> rows : List.of(inserted, updated, deleted)) {
                rows.forEach(row -> cache.evictEntityData(root.getEntityName(), row.id()));
            }
            // Other entities' inverse collections may list these rows.
            cache.evictCollectionData();
            cache.evictNaturalIdData(root.getEntityName());
            cache.evictQueryRegions();
        }
    }

    /** Returns the rows that went in without a reference to a later one. */
    private List<Row> insertRows() {
        Set<String> later = idsOf(inserted);
        List<Row> unfinished = new ArrayList<>();
        for (Row row : inserted) {
            later.remove(ids.format(row.id()));
            Row partial = row.writer().without(row, reference -> refersTo(reference, later));
            row.writer().insert(partial == null ? row : partial, session);
            if (partial != null) {
                unfinished.add(row);
            }
        }
        return unfinished;
    }

    private void replaceCollections() {
        byCollection(updated).forEach(this::removeElements);
        deleted.stream().map(Row::writer).distinct().forEach(writer -> {
            List<Row> rows =
                    deleted.stream().filter(row -> row.writer() == writer).toList();
            writer.persister().forEachAttributeMapping(attribute -> {
                if (attribute instanceof PluralAttributeMapping many
                        && !many.getCollectionDescriptor().isInverse()) {
                    removeElements(many, rows);
                }
            });
        });
        for (List<Row> written : List.of(inserted, updated)) {
            byCollection(written)
                    .forEach((many, rows) -> rows.forEach(row -> RowWriter.insertElements(row, many, session)));
        }
    }

    private void removeElements(PluralAttributeMapping many, List<Row> rows) {
        rows.forEach(row -> many.getCollectionDescriptor().remove(row.id(), session));
    }

    private void deleteRows() {
        Set<String> going = idsOf(deleted);
        for (Row row : deleted) {
            Row loose = row.writer().without(row, reference -> refersTo(reference, going));
            if (loose != null) {
                row.writer().update(loose, session);
            }
        }
        deleted.forEach(row -> row.writer().delete(row, session));
    }

    /** Hibernate's events give the entity's own feed its exact keys. */
    private void announce() {
        EventListenerGroups listeners = session.getFactory().getEventListenerGroups();
        for (Row row : inserted) {
            listeners.eventListenerGroup_POST_INSERT.fireLazyEventOnEachListener(
                    () -> new PostInsertEvent(
                            row.entity(), row.id(), row.state(), row.writer().persister(), session),
                    PostInsertEventListener::onPostInsert);
        }
        for (Row row : updated) {
            listeners.eventListenerGroup_POST_UPDATE.fireLazyEventOnEachListener(
                    () -> new PostUpdateEvent(
                            row.entity(),
                            row.id(),
                            row.state(),
                            row.writer().persister().getValues(row.stored()),
                            null,
                            row.writer().persister(),
                            session),
                    PostUpdateEventListener::onPostUpdate);
        }
        for (Row row : deleted) {
            listeners.eventListenerGroup_POST_DELETE.fireLazyEventOnEachListener(
                    () -> new PostDeleteEvent(
                            row.entity(), row.id(), row.state(), row.writer().persister(), session),
                    PostDeleteEventListener::onPostDelete);
        }
    }

    private boolean refersTo(Object reference, Set<String> among) {
        return root.getMappedJavaType().getJavaTypeClass().isInstance(reference)
                && among.contains(ids.format(Entities.idOf(root, reference)));
    }

    private Set<String> idsOf(List<Row> rows) {
        Set<String> texts = new HashSet<>();
        rows.forEach(row -> texts.add(ids.format(row.id())));
        return texts;
    }

    private static Map<PluralAttributeMapping, List<Row>> byCollection(List<Row> rows) {
        Map<PluralAttributeMapping, List<Row>> grouped = new LinkedHashMap<>();
        for (Row row : rows) {
            for (PluralAttributeMapping many : row.writer().collections()) {
                // A row made from the table's own entity leaves the collections that it has not dropped.
                if (!(row.state()[many.getStateArrayPosition()] instanceof PersistentCollection)) {
                    grouped.computeIfAbsent(many, key -> new ArrayList<>()).add(row);
                }
            }
        }
        return grouped;
    }
}
