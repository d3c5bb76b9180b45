package io.sleepsync.autoconfigure;

import io.sleepsync.store.Database;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.jdbc.metadata.CompositeDataSourcePoolMetadataProvider;
import org.springframework.boot.jdbc.metadata.DataSourcePoolMetadata;
import org.springframework.boot.jdbc.metadata.DataSourcePoolMetadataProvider;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Asks Boot how large the app's pool is. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(DataSourcePoolMetadataProvider.class)
final class PoolConfiguration {

    record PoolSize(int connections) {
        static final PoolSize UNKNOWN = new PoolSize(Integer.MAX_VALUE);
    }

    @Bean
    PoolSize sleepPoolSize(Database database, ObjectProvider<DataSourcePoolMetadataProvider> providers) {
        DataSourcePoolMetadata pool = new CompositeDataSourcePoolMetadataProvider(
                        providers.orderedStream().toList())
                .getDataSourcePoolMetadata(database.dataSource());
        Integer max = pool == null ? null : pool.getMax();
        return max == null || max < 0 ? PoolSize.UNKNOWN : new PoolSize(max);
    }
}
