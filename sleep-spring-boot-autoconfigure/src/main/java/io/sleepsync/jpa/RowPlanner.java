package io.sleepsync.jpa;

import io.sleepsync.jpa.IncomingRows.Incoming;
import io.sleepsync.jpa.RowWriter.Row;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Decides what a document means for its row. {@code stored} is the entity that the table holds under its id. */
final class RowPlanner {

    private final DocumentBinder binder;
    private final boolean keepNewer;
    private final Map<Class<?>, RowWriter> writers = new ConcurrentHashMap<>();

    RowPlanner(DocumentBinder binder, boolean keepNewer) {
        this.binder = binder;
        this.keepNewer = keepNewer;
    }

    /** Whether an update writes this app's own values back as they were read, so that nobody may change them between. */
    boolean writesBack(Incoming incoming) {
        return incoming.entity() != null && writerOf(incoming.entity()).hasLocalColumns();
    }

    void whole(RowBatch batch, Incoming incoming, @Nullable Object stored) {
        Object entity = incoming.entity();
        if (entity == null) {
            if (stored != null) {
                batch.delete(asStored(incoming.id(), stored));
            }
        } else if (stored != null && stored.getClass() != entity.getClass()) {
            batch.makeWay(asStored(incoming.id(), stored));
            whole(batch, incoming, null);
        } else {
            Row row = writerOf(entity).prepare(incoming, entity, stored, batch.session());
            if (!keepNewer || !row.writer().isOlder(row)) {
                batch.put(row);
            }
        }
    }

    /** A new row goes in without its references on a cycle, and a row that must go loses them. */
    void loose(RowBatch batch, Incoming incoming, @Nullable Object stored) {
        Object entity = incoming.entity();
        Row row = null;
        if (entity == null && stored != null) {
            row = asStored(incoming.id(), stored);
        } else if (entity != null && stored == null) {
            row = writerOf(entity).prepare(incoming, entity, null, batch.session());
        }
        Row loose = row == null ? null : row.writer().without(row, reference -> true);
        if (loose != null) {
            batch.put(loose);
        }
    }

    private Row asStored(Object id, Object stored) {
        RowWriter writer = writerOf(stored);
        return new Row(writer, id, stored, writer.persister().getValues(stored), stored, null);
    }

    RowWriter writerOf(Object entity) {
        return writers.computeIfAbsent(
                entity.getClass(),
                type -> new RowWriter(binder.factory().getMappingMetamodel().getEntityDescriptor(type), binder));
    }
}
