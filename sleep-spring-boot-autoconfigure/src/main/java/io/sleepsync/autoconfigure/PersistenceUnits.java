package io.sleepsync.autoconfigure;

import io.sleepsync.jpa.EntityFeeds;
import io.sleepsync.store.SetupException;
import io.sleepsync.store.Sql;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.metamodel.EntityType;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.orm.jpa.EntityManagerFactoryInfo;

/** Finds the persistence unit with the {@code @Syncable} entities, and the database behind it. */
final class PersistenceUnits {

    private PersistenceUnits() {}

    static EntityManagerFactory choose(ListableBeanFactory beans) {
        List<EntityManagerFactory> all =
                List.copyOf(beans.getBeansOfType(EntityManagerFactory.class).values());
        List<EntityManagerFactory> syncable = all.stream()
                .filter(factory -> !EntityFeeds.syncable(factory).isEmpty())
                .toList();
        if (syncable.size() > 1) {
            throw new SetupException(
                    "The @Syncable entities are in different persistence units: "
                            + syncable.stream().map(PersistenceUnits::names).collect(Collectors.joining("; ")) + ".",
                    "Keep @Syncable to the entities of one unit, whose database then holds the sleep_ tables.");
        }
        if (syncable.isEmpty()) {
            return beans.getBeanProvider(EntityManagerFactory.class).getIfUnique(() -> all.get(0));
        }
        EntityFeeds.checkSupported(syncable.get(0), names(syncable.get(0)));
        return syncable.get(0);
    }

    static SleepAutoConfiguration.Home homeOf(EntityManagerFactory factory) {
        DataSource dataSource = factory instanceof EntityManagerFactoryInfo info ? info.getDataSource() : null;
        if (dataSource == null) {
            throw new SetupException(
                    "The persistence unit of " + names(factory) + " has no DataSource that SLEEP could reach.",
                    "Build it with a LocalContainerEntityManagerFactoryBean and a DataSource bean, or set sleep.enabled=false.");
        }
        if (routes(dataSource)) {
            throw new SetupException(
                    "The feed of " + names(factory) + " cannot tell which database a row is in, because the DataSource"
                            + " is an AbstractRoutingDataSource.",
                    "For a read replica, use LazyConnectionDataSourceProxy.setReadOnlyDataSource(replica); for tenants,"
                            + " shared tables with a @TenantId attribute. Or set sleep.enabled=false.");
        }
        Object schema = factory.getProperties().get("hibernate.default_schema");
        return new SleepAutoConfiguration.Home(
                dataSource, schema instanceof String name && !name.isBlank() ? name : null, names(factory));
    }

    private static boolean routes(DataSource dataSource) {
        try {
            return dataSource.isWrapperFor(AbstractRoutingDataSource.class);
        } catch (SQLException e) {
            throw Sql.failure(e);
        }
    }

    private static String names(EntityManagerFactory factory) {
        List<EntityType<?>> entities = EntityFeeds.syncable(factory);
        return entities.isEmpty()
                ? "the app"
                : entities.stream().map(EntityType::getName).collect(Collectors.joining(", "));
    }
}
