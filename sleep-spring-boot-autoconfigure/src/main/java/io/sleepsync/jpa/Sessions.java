package io.sleepsync.jpa;

import jakarta.persistence.CacheRetrieveMode;
import jakarta.persistence.CacheStoreMode;
import jakarta.persistence.EntityManagerFactory;
import java.sql.Connection;
import java.util.UUID;
import java.util.function.Function;
import org.hibernate.FlushMode;
import org.hibernate.Session;
import org.hibernate.SessionBuilder;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.jpa.SpecHints;
import org.jspecify.annotations.Nullable;

/** Opens the private sessions in which documents are read: read-only, past every cache, and across all tenants. */
final class Sessions {

    static final String TENANT_FILTER = "_tenantId";

    /** For associations that a getter or mapper reads without having declared them. */
    private static final int LAZY_BATCH = 256;

    final SessionFactoryImplementor factory;

    Sessions(EntityManagerFactory factory) {
        this.factory = factory.unwrap(SessionFactoryImplementor.class);
    }

    boolean hasTenants() {
        return factory.getDefinedFilterNames().contains(TENANT_FILTER);
    }

    <T extends @Nullable Object> T with(Connection connection, Function<Session, T> work) {
        SessionBuilder options = factory.withOptions().connection(connection).flushMode(FlushMode.MANUAL);
        if (hasTenants()) {
            options = options.tenantIdentifier(placeholderTenant());
        }
        try (Session session = options.openSession()) {
            if (hasTenants()) {
                session.disableFilter(TENANT_FILTER);
            }
            session.setDefaultReadOnly(true);
            session.setFetchBatchSize(LAZY_BATCH);
            // As properties, since find() takes its cache mode from them and would put our snapshot into the cache.
            session.setProperty(SpecHints.HINT_SPEC_CACHE_RETRIEVE_MODE, CacheRetrieveMode.BYPASS);
            session.setProperty(SpecHints.HINT_SPEC_CACHE_STORE_MODE, CacheStoreMode.BYPASS);
            return work.apply(session);
        }
    }

    /** Keeps the queries of a mapper to the tenant of the row that it maps. */
    static void restrictToTenant(Session session, Object tenant) {
        session.enableFilter(TENANT_FILTER).setParameter("tenantId", tenant);
    }

    /** Hibernate opens no session without a tenant, though the filter that would use it is switched off. */
    Object placeholderTenant() {
        Class<?> type = factory.getTenantIdentifierJavaType().getJavaTypeClass();
        if (type.isEnum()) {
            return type.getEnumConstants()[0];
        }
        return type == UUID.class
                ? new UUID(0, 0)
                : factory.getTenantIdentifierJavaType().fromString("0");
    }
}
