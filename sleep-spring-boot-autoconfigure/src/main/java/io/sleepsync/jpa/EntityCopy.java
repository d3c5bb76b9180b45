package io.sleepsync.jpa;

import io.sleepsync.follow.Copy;
import io.sleepsync.follow.Document;
import io.sleepsync.follow.Halt;
import io.sleepsync.follow.Reasons;
import io.sleepsync.jpa.RowWriter.Row;
import io.sleepsync.store.BorrowedTransaction;
import io.sleepsync.store.Database;
import io.sleepsync.store.Sql;
import jakarta.persistence.metamodel.EntityType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.hibernate.CacheMode;
import org.hibernate.Hibernate;
import org.hibernate.Interceptor;
import org.hibernate.StatelessSession;
import org.hibernate.StatelessSessionBuilder;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.graph.GraphSemantic;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.query.SelectionQuery;
import org.jspecify.annotations.Nullable;

/** An entity's table as the target of a replication. */
final class EntityCopy implements Copy {

    private static final Log log = LogFactory.getLog(EntityCopy.class);

    private static final int JDBC_BATCH = 1000;

    /** Bad data, a violated constraint, a trigger's objection, an oversized key, an id that must be generated. */
    private static final String REFUSING_STATES = "(22|23|P0|54|428C9).*";

    private static final String FOREIGN_KEY_STATES = "23503|23506";

    /** A stand-in has no version, so Hibernate would take it for a row that was never saved. */
    private static final Interceptor NOTHING_IS_TRANSIENT = new Interceptor() {
        @Override
        public Boolean isTransient(Object entity) {
            return false;
        }
    };

    /** What to do with one document. {@code stored} is the entity that the table holds under its id. */
    private interface Plan {
        void add(RowBatch batch, Incoming incoming, @Nullable Object stored, SharedSessionContractImplementor session);
    }

    /** A bound document; a tombstone has no entity. */
    private record Incoming(Object id, @Nullable Object entity) {}

    private final SessionFactoryImplementor factory;
    private final EntityType<?> type;
    private final EntityPersister persister;
    private final IdCodec ids;
    private final DocumentBinder binder;
    private final Database database;
    private final OwnLogs ownLogs;
    private final boolean keepNewer;
    private final Map<Class<?>, RowWriter> writers = new HashMap<>();

    EntityCopy(
            SessionFactoryImplementor factory,
            EntityType<?> type,
            DocumentBinder binder,
            Database database,
            OwnLogs ownLogs,
            boolean keepNewer) {
        this.factory = factory;
        this.type = type;
        this.persister = factory.getMappingMetamodel().getEntityDescriptor(type.getJavaType());
        this.ids = IdCodec.of(persister);
        this.binder = binder;
        this.database = database;
        this.ownLogs = ownLogs;
        this.keepNewer = keepNewer;
    }

    @Override
    public void write(List<Document> documents, Consumer<Sql> alongside, Halt halt) {
        write(documents, alongside, this::planWhole);
    }

    @Override
    public Collection<Map<Document, String>> orphans(List<Document> documents) {
        Map<Document, Object> entities = new HashMap<>();
        for (Document document : documents) {
            if (!document.deleted()) {
                entities.put(document, entityOf(document, parseId(document.id())));
            }
        }
        try (StatelessSession session = open()) {
            return Orphans.among(entities, persister, session);
        }
    }

    @Override
    public void loosen(List<Document> documents, Consumer<Sql> alongside) {
        if (documents.isEmpty() || !writerOf(type.getJavaType()).hasCycles()) {
            return;
        }
        try {
            write(documents, alongside, this::planLoose);
        } catch (Refused e) {
            if (documents.size() > 1) {
                documents.forEach(document -> loosen(List.of(document), alongside));
            } else {
                log.debug("A document is refused even without its references: " + e.getMessage());
            }
        }
    }

    @Override
    public List<String> ids(@Nullable String after, int limit, Halt halt) {
        try (StatelessSession session = open()) {
            String where = after == null ? "" : " where id(e) > :after";
            SelectionQuery<Object> query = session.createSelectionQuery(
                    "select id(e) from " + type.getName() + " e" + where + " order by id(e)", Object.class);
            if (after != null) {
                query.setParameter("after", ids.parse(after));
            }
            return query.setMaxResults(limit).list().stream().map(ids::format).toList();
        }
    }

    private void planWhole(
            RowBatch batch, Incoming incoming, @Nullable Object stored, SharedSessionContractImplementor session) {
        Object entity = incoming.entity();
        if (entity == null) {
            if (stored != null) {
                batch.delete(asStored(incoming.id(), stored));
            }
            return;
        }
        if (stored != null && stored.getClass() != entity.getClass()) {
            batch.makeWay(asStored(incoming.id(), stored));
            planWhole(batch, incoming, null, session);
            return;
        }
        Row row = writerOf(entity.getClass()).prepare(incoming.id(), entity, stored, session);
        if (!keepNewer || !row.writer().isOlder(row)) {
            batch.put(row);
        }
    }

    /** A new row goes in without its references on a cycle, and a row that must go loses them. */
    private void planLoose(
            RowBatch batch, Incoming incoming, @Nullable Object stored, SharedSessionContractImplementor session) {
        Object entity = incoming.entity();
        Row row = null;
        if (entity == null && stored != null) {
            row = asStored(incoming.id(), stored);
        } else if (entity != null && stored == null) {
            row = writerOf(entity.getClass()).prepare(incoming.id(), entity, null, session);
        }
        Row loose = row == null ? null : row.writer().without(row, reference -> true);
        if (loose != null) {
            batch.put(loose);
        }
    }

    private void write(List<Document> documents, Consumer<Sql> alongside, Plan plan) {
        List<Document> news = ownLogs.withoutEchoes(documents);
        List<Incoming> incoming = bind(news);
        try (StatelessSession session = open()) {
            SharedSessionContractImplementor internals = (SharedSessionContractImplementor) session;
            RowBatch batch = new RowBatch(persister.getRootEntityDescriptor(), ids, internals);
            session.inTransaction(transaction -> {
                Sql sql = session.doReturningWork(connection -> BorrowedTransaction.begin(database, connection));
                List<?> stored = load(
                        session,
                        type.getJavaType(),
                        incoming.stream().map(Incoming::id).toList());
                for (int i = 0; i < incoming.size(); i++) {
                    plan.add(batch, incoming.get(i), Hibernate.unproxy(stored.get(i)), internals);
                }
                batch.execute();
                ownLogs.recordOrigins(sql.connection(), news);
                alongside.accept(sql);
            });
            batch.evictFromCache();
        } catch (RuntimeException e) {
            throw isRefusal(e) ? new Refused(Reasons.describe(e), Sql.stateOf(e).matches(FOREIGN_KEY_STATES)) : e;
        }
    }

    private StatelessSession open() {
        StatelessSessionBuilder options = factory.withStatelessOptions();
        options.interceptor(NOTHING_IS_TRANSIENT);
        Sessions sessions = new Sessions(factory);
        if (sessions.hasTenants()) {
            options.tenantIdentifier(sessions.placeholderTenant());
        }
        StatelessSession session = options.openStatelessSession();
        session.setJdbcBatchSize(JDBC_BATCH);
        session.setCacheMode(CacheMode.IGNORE);
        return session;
    }

    /** In the order of the ids, with null for a missing row, and without associations. */
    static List<?> load(StatelessSession session, Class<?> entity, List<Object> ids) {
        return ids.isEmpty()
                ? List.of()
                : session.getMultiple(session.createEntityGraph(entity), GraphSemantic.FETCH, ids);
    }

    private List<Incoming> bind(List<Document> documents) {
        List<Incoming> incoming = new ArrayList<>(documents.size());
        for (Document document : documents) {
            try {
                Object id = parseId(document.id());
                incoming.add(new Incoming(id, document.deleted() ? null : entityOf(document, id)));
            } catch (RuntimeException e) {
                // No row can have an id that does not parse, so its tombstone leaves nothing to do.
                if (!document.deleted()) {
                    throw new Refused("It does not fit " + type.getName() + ": " + e.getMessage());
                }
            }
        }
        return incoming;
    }

    /** Two spellings of one id would fight over its row, and a resync would not know the row again. */
    private Object parseId(String text) {
        Object id = ids.parse(text);
        if (!ids.format(id).equals(text)) {
            throw new IllegalArgumentException("its id would be stored as " + ids.format(id));
        }
        return id;
    }

    private Object entityOf(Document document, Object id) {
        if (document.body() == null) {
            throw new IllegalArgumentException("the source sent no document");
        }
        Object entity = binder.bind(document.body(), type.getJavaType());
        Entities.setId(writerOf(entity.getClass()).persister(), entity, id);
        return entity;
    }

    private Row asStored(Object id, Object stored) {
        RowWriter writer = writerOf(stored.getClass());
        return new Row(writer, id, stored, writer.persister().getValues(stored), stored);
    }

    private RowWriter writerOf(Class<?> entityClass) {
        return writers.computeIfAbsent(
                entityClass,
                key -> new RowWriter(factory.getMappingMetamodel().getEntityDescriptor(key), binder.carried(key)));
    }

    private static boolean isRefusal(RuntimeException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SQLException) {
                return Sql.stateOf(cause).matches(REFUSING_STATES);
            }
        }
        return !(failure instanceof CancellationException);
    }
}
