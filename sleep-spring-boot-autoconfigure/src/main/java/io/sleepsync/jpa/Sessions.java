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

/** Opens the private sessions in which documents are read: read-only, and past every cache. */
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

    /** The session sees the rows of all tenants. */
    <T extends @Nullable Object> T with(Connection connection, Function<Session, T> work) {
        return asTenant(connection, null, session -> {
            session.disableFilter(TENANT_FILTER);
            return work.apply(session);
        });
    }

    /** The session sees what the app's own would for this tenant; for null, only the rows that belong to no tenant. */
    <T extends @Nullable Object> T asTenant(Connection connection, @Nullable Object tenant, Function<Session, T> work) {
        SessionBuilder options = factory.withOptions().connection(connection).flushMode(FlushMode.MANUAL);
        if (hasTenants()) {
            options = options.tenantIdentifier(tenant == null ? placeholderTenant() : tenant);
        }
        try (Session session = options.openSession()) {
            if (hasTenants() && tenant == null) {
                // The placeholder may be a real tenant, but nothing equals null.
                session.enableFilter(TENANT_FILTER).setParameter("tenantId", null);
            }
            session.setDefaultReadOnly(true);
            session.setFetchBatchSize(LAZY_BATCH);
            // As properties, since find() takes its cache mode from them and would put our snapshot into the cache.
            session.setProperty(SpecHints.HINT_SPEC_CACHE_RETRIEVE_MODE, CacheRetrieveMode.BYPASS);
            session.setProperty(SpecHints.HINT_SPEC_CACHE_STORE_MODE, CacheStoreMode.BYPASS);
            return work.apply(session);
        }
    }

    /** Hibernate opens no session without a tenant. */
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
