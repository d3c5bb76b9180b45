package io.sleepsync.jpa;

import io.sleepsync.follow.Copy.Refused;
import io.sleepsync.follow.Document;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.hibernate.dialect.PostgreSQLDialect;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;
import tools.jackson.databind.JsonNode;

/** Turns a source's documents into entities with the source's ids. */
final class IncomingRows {

    /**
     * A bound document; a tombstone has no entity.
     *
     * @param fields the document as a tree, which few entities need
     */
    record Incoming(Document document, Object id, @Nullable Object entity, Supplier<JsonNode> fields) {}

    private final EntityPersister type;
    private final IdCodec ids;
    private final DocumentBinder binder;

    IncomingRows(EntityPersister type, DocumentBinder binder) {
        this.type = type;
        this.ids = IdCodec.of(type);
        this.binder = binder;
    }

    /** Throws {@link Refused} if a document does not fit. */
    List<Incoming> bind(List<Document> documents) {
        List<Incoming> incoming = new ArrayList<>(documents.size());
        for (Document document : documents) {
            try {
                Object id = parseId(document.id());
                Object entity = document.deleted() ? null : entityOf(document, id);
                incoming.add(
                        new Incoming(document, id, entity, SingletonSupplier.of(() -> read(document, JsonNode.class))));
            } catch (RuntimeException e) {
                // No row can have an id that does not parse, so its tombstone leaves nothing to do.
                if (!document.deleted()) {
                    throw new Refused("It does not fit " + type.getJpaEntityName() + ": " + e.getMessage());
                }
            }
        }
        return incoming;
    }

    /** Two spellings of one id would fight over its row, and a resync would not know the row again. */
    private Object parseId(String text) {
        if (text.indexOf('\0') >= 0 && type.getFactory().getJdbcServices().getDialect() instanceof PostgreSQLDialect) {
            throw new IllegalArgumentException("its id has a NUL, which PostgreSQL does not store");
        }
        Object id = ids.parse(text);
        if (!ids.format(id).equals(text)) {
            throw new IllegalArgumentException("its id would be stored as " + ids.format(id));
        }
        return id;
    }

    private <T> T read(Document document, Class<T> as) {
        if (document.body() == null) {
            throw new IllegalArgumentException("the source sent no document");
        }
        return binder.bind(document.body(), as);
    }

    private Object entityOf(Document document, Object id) {
        Object entity = read(document, type.getMappedClass());
        Entities.setId(type.getFactory().getMappingMetamodel().getEntityDescriptor(entity.getClass()), entity, id);
        return entity;
    }
}
