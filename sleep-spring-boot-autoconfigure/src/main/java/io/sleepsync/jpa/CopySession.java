package io.sleepsync.jpa;

import java.util.List;
import org.hibernate.CacheMode;
import org.hibernate.Interceptor;
import org.hibernate.LockMode;
import org.hibernate.StatelessSession;
import org.hibernate.StatelessSessionBuilder;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.graph.GraphSemantic;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.persister.entity.UnionSubclassEntityPersister;

/** The session in which a replication reads and writes its target: stateless, batching, and past every cache. */
final class CopySession implements AutoCloseable {

    private static final int JDBC_BATCH = 1000;
    private static final int IN_LIST = 256;

    /** A stand-in has no version, so Hibernate would take it for a row that was never saved. */
    private static final Interceptor NOTHING_IS_TRANSIENT = new Interceptor() {
        @Override
        public Boolean isTransient(Object entity) {
            return false;
        }
    };

    final StatelessSession stateless;
    final SharedSessionContractImplementor internals;

    CopySession(SessionFactoryImplementor factory) {
        StatelessSessionBuilder options = factory.withStatelessOptions();
        options.interceptor(NOTHING_IS_TRANSIENT);
        Sessions sessions = new Sessions(factory);
        if (sessions.hasTenants()) {
            options.tenantIdentifier(sessions.placeholderTenant());
        }
        stateless = options.openStatelessSession();
        stateless.setJdbcBatchSize(JDBC_BATCH);
        stateless.setCacheMode(CacheMode.IGNORE);
        internals = (SharedSessionContractImplementor) stateless;
    }

    /** In the order of the ids, with null for a missing row, and without associations. */
    List<?> load(EntityMappingType type, List<Object> ids) {
        Class<?> entity = type.getMappedJavaType().getJavaTypeClass();
        return ids.isEmpty()
                ? List.of()
                : stateless.getMultiple(stateless.createEntityGraph(entity), GraphSemantic.FETCH, ids);
    }

    /** Leaves out a hierarchy with a table per class, since PostgreSQL locks no union. */
    void lock(EntityMappingType type, List<Object> ids) {
        if (type instanceof UnionSubclassEntityPersister && type.hasSubclasses()) {
            return;
        }
        for (int from = 0; from < ids.size(); from += IN_LIST) {
            stateless
                    .createSelectionQuery(
                            "select id(e)" + EntityQueries.from(type) + " where id(e) in :ids", Object.class)
                    .setParameterList("ids", ids.subList(from, Math.min(ids.size(), from + IN_LIST)))
                    .setHibernateLockMode(LockMode.PESSIMISTIC_WRITE)
                    .list();
        }
    }

    @Override
    public void close() {
        stateless.close();
    }
}
