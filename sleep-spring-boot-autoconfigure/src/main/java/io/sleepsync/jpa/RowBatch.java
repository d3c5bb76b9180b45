package io.sleepsync.jpa;

import io.sleepsync.jpa.RowWriter.Row;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.hibernate.Cache;
import org.hibernate.Hibernate;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.jspecify.annotations.Nullable;

/**
 * The writes of one transaction to one entity hierarchy. Like statements run together, so that they make JDBC batches,
 * and in an order that satisfies the foreign keys among the rows.
 */
final class RowBatch {

    private final EntityMappingType root;
    private final IdCodec ids;
    private final CopySession copy;
    private final SharedSessionContractImplementor session;
    private final List<Row> inserted = new ArrayList<>();
    private final List<Row> updated = new ArrayList<>();
    private final List<Row> deleted = new ArrayList<>();
    /** Those of the inserted rows that take the place of a soft-deleted one. */
    private final Set<Row> revived = Collections.newSetFromMap(new IdentityHashMap<>());

    private @Nullable RowBatch first;

    RowBatch(EntityMappingType root, CopySession copy) {
        this.root = root;
        this.ids = IdCodec.of(root);
        this.copy = copy;
        this.session = copy.internals;
    }

    SharedSessionContractImplementor session() {
        return session;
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
            first = new RowBatch(root, copy);
        }
        first.delete(row);
    }

    void execute(boolean reviving) {
        if (first != null) {
            first.execute(false);
        }
        if (reviving) {
            inserted.stream().filter(row -> SoftDeletedRows.reclaim(row, copy)).forEach(revived::add);
        }
        List<KeyedUpdate> leftOut = new ArrayList<>();
        insertRows(leftOut);
        correctDefaults(leftOut);
        for (Row row : updated) {
            if (row.stored() != null && row.writer().differs(row, row.stored(), session)) {
                update(row, row.stored(), leftOut);
            }
        }
        GuardedColumns.write(leftOut, session);
        replaceCollections();
        deleteRows();
        session.getJdbcCoordinator().executeBatch();
        revived.forEach(row -> SoftDeletedRows.checkBack(row, copy));
        RowEvents.fire(inserted, updated, deleted, session);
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

    /** A row goes in without its references to later ones, and is then completed. */
    private void insertRows(List<KeyedUpdate> leftOut) {
        Set<String> later = idsOf(inserted);
        List<Row> unfinished = new ArrayList<>();
        for (Row row : inserted) {
            later.remove(ids.format(row.id()));
            Row partial = row.writer().without(row, reference -> refersTo(reference, later));
            GuardedColumns guarded = row.writer().guarded();
            if (revived.contains(row)) {
                row.writer().update(partial == null ? row : partial, session);
                leftOut.addAll(guarded.afterUpdate(row, null, session));
            } else {
                row.writer().insert(partial == null ? row : partial, session);
                if (partial != null) {
                    leftOut.addAll(guarded.afterUpdate(row, attribute -> attribute.in(partial.state()), session));
                }
            }
            if (partial != null) {
                unfinished.add(row);
            }
        }
        unfinished.forEach(row -> row.writer().update(row, session));
    }

    /** Reads back the new rows whose insert left columns to the database's defaults. */
    private void correctDefaults(List<KeyedUpdate> leftOut) {
        List<Row> withDefaults = inserted.stream()
                .filter(row -> row.writer().guarded().areLeftOutOfInserts() && !revived.contains(row))
                .toList();
        if (!withDefaults.isEmpty()) {
            session.getJdbcCoordinator().executeBatch();
            List<?> stored = copy.load(root, withDefaults.stream().map(Row::id).toList());
            for (int i = 0; i < stored.size(); i++) {
                Row row = withDefaults.get(i);
                leftOut.addAll(row.writer().guarded().afterInsert(row, Hibernate.unproxy(stored.get(i)), session));
            }
        }
    }

    private void update(Row row, Object stored, List<KeyedUpdate> leftOut) {
        RowWriter writer = row.writer();
        writer.update(row, session);
        leftOut.addAll(writer.guarded().afterUpdate(row, attribute -> attribute.get(stored), session));
    }

    private void replaceCollections() {
        forEachCollection(deleted, writer -> writer.owned, (row, many) -> RowWriter.removeElements(row, many, session));
        forEachCarried(updated, (row, many) -> RowWriter.removeElements(row, many, session));
        forEachCarried(revived, (row, many) -> RowWriter.removeElements(row, many, session));
        forEachCarried(inserted, (row, many) -> RowWriter.insertElements(row, many, session));
        forEachCarried(updated, (row, many) -> RowWriter.insertElements(row, many, session));
    }

    private void deleteRows() {
        Set<String> going = idsOf(deleted);
        List<KeyedUpdate> leftOut = new ArrayList<>();
        for (Row row : deleted) {
            // A reference to the row itself goes with it.
            Row loose = row.writer()
                    .without(row, reference -> refersTo(reference, going) && !refersTo(reference, idsOf(List.of(row))));
            if (loose != null) {
                update(loose, row.entity(), leftOut);
            }
        }
        GuardedColumns.write(leftOut, session);
        deleted.forEach(row -> row.writer().delete(row, session));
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

    /** A row made from the table's own entity leaves the collections that it has not dropped. */
    private static void forEachCarried(Collection<Row> rows, BiConsumer<Row, Attribute> action) {
        forEachCollection(rows, writer -> writer.carried, (row, many) -> {
            if (!(many.in(row.state()) instanceof PersistentCollection)) {
                action.accept(row, many);
            }
        });
    }

    /** Goes table by table. */
    private static void forEachCollection(
            Collection<Row> rows, Function<RowWriter, List<Attribute>> collections, BiConsumer<Row, Attribute> action) {
        rows.stream()
                .collect(Collectors.groupingBy(Row::writer, LinkedHashMap::new, Collectors.toList()))
                .forEach((writer, own) ->
                        collections.apply(writer).forEach(many -> own.forEach(row -> action.accept(row, many))));
    }
}
