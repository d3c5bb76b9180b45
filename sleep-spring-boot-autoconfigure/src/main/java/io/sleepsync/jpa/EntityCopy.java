package io.sleepsync.jpa;

import io.sleepsync.follow.Copy;
import io.sleepsync.follow.Document;
import io.sleepsync.follow.Halt;
import io.sleepsync.follow.Reasons;
import io.sleepsync.jpa.IncomingRows.Incoming;
import io.sleepsync.store.BorrowedTransaction;
import io.sleepsync.store.Sql;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.hibernate.Hibernate;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;

/** An entity's table as the target of a replication: a transaction for each batch of documents. */
final class EntityCopy implements Copy {

    private static final Log log = LogFactory.getLog(EntityCopy.class);

    /** Bad data, a violated constraint, a trigger's objection, an oversized key, a value for a generated column. */
    private static final String REFUSING_STATES = "(22|23|P0|54|428C9|90154).*";

    private static final String FOREIGN_KEY_STATES = "23503|23506";
    private static final String DUPLICATE_KEY = "23505";

    /** What to do with one document. {@code stored} is the entity that the table holds under its id. */
    private interface Plan {
        void add(RowBatch batch, Incoming incoming, @Nullable Object stored);
    }

    private final EntityPersister type;
    private final IncomingRows binding;
    private final RowPlanner planner;
    private final OwnLogs ownLogs;

    EntityCopy(EntityPersister type, DocumentBinder binder, OwnLogs ownLogs, boolean keepNewer) {
        this.type = type;
        this.binding = new IncomingRows(type, binder);
        this.planner = new RowPlanner(binder, keepNewer);
        this.ownLogs = ownLogs;
    }

    @Override
    public void write(List<Document> documents, Consumer<Sql> alongside, Halt halt) {
        write(documents, alongside, planner::whole, false);
    }

    @Override
    public Collection<Map<Document, String>> orphans(List<Document> documents) {
        Map<Document, Object> entities = new HashMap<>();
        try (CopySession session = new CopySession(type.getFactory())) {
            for (Incoming incoming : binding.bind(documents)) {
                Object entity = incoming.entity();
                if (entity != null) {
                    planner.writerOf(entity).mirrors().fill(entity, incoming.fields(), session.internals);
                    entities.put(incoming.document(), entity);
                }
            }
            return Orphans.among(entities, type, session);
        }
    }

    @Override
    public void loosen(List<Document> documents, Consumer<Sql> alongside) {
        if (documents.isEmpty() || !ReferenceCycles.passThrough(type)) {
            return;
        }
        try {
            write(documents, alongside, planner::loose, false);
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
        try (CopySession session = new CopySession(type.getFactory())) {
            return IdPages.after(session.stateless, type, after, limit);
        }
    }

    /** @param reviving whether to look for soft-deleted rows under the new ids, which costs a statement each */
    private void write(List<Document> documents, Consumer<Sql> alongside, Plan plan, boolean reviving) {
        List<Document> news = ownLogs.withoutEchoes(documents);
        List<Incoming> incoming = binding.bind(news);
        try (CopySession session = new CopySession(type.getFactory())) {
            RowBatch batch = new RowBatch(type.getRootEntityDescriptor(), session);
            session.stateless.inTransaction(transaction -> {
                Sql sql = session.stateless.doReturningWork(
                        connection -> BorrowedTransaction.begin(ownLogs.database(), connection));
                List<Object> ids = incoming.stream().map(Incoming::id).toList();
                if (incoming.stream().anyMatch(planner::writesBack)) {
                    session.lock(type, ids);
                }
                List<?> stored = session.load(type, ids);
                for (int i = 0; i < incoming.size(); i++) {
                    plan.add(batch, incoming.get(i), Hibernate.unproxy(stored.get(i)));
                }
                batch.execute(reviving);
                ownLogs.recordOrigins(sql.connection(), news);
                alongside.accept(sql);
            });
            batch.evictFromCache();
            return;
        } catch (RuntimeException e) {
            if (reviving || !Sql.stateOf(e).equals(DUPLICATE_KEY) || !SoftDeletedRows.canExist(type)) {
                throw refusalOr(e);
            }
        }
        write(documents, alongside, plan, true);
    }

    /** A refusal if the documents are at fault; otherwise the failure itself, which is an outage. */
    private static RuntimeException refusalOr(RuntimeException failure) {
        String state = Sql.stateOf(failure);
        boolean refused = !(failure instanceof CancellationException);
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SQLException) {
                refused = state.matches(REFUSING_STATES);
            }
        }
        return refused ? new Refused(Reasons.describe(failure), state.matches(FOREIGN_KEY_STATES)) : failure;
    }
}
