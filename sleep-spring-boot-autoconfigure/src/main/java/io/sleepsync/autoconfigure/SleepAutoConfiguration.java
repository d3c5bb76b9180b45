package io.sleepsync.autoconfigure;

import io.sleepsync.autoconfigure.PoolConfiguration.PoolSize;
import io.sleepsync.publish.DocumentSource;
import io.sleepsync.publish.Publishing;
import io.sleepsync.store.Changelog;
import io.sleepsync.store.Database;
import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedCatalog;
import io.sleepsync.store.Feeds;
import io.sleepsync.store.Journal;
import io.sleepsync.store.SetupException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.sql.init.dependency.DatabaseInitializationDependencyConfigurer;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Import;

/**
 * Sets up our tables and the publisher. They come after the app's own migrations and after JPA, which never depend on
 * them: what the app writes before capture starts is found by the start-up scan.
 */
@AutoConfiguration(
        afterName = {
            "org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration",
            "org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration"
        })
@ConditionalOnBooleanProperty(name = "sleep.enabled", matchIfMissing = true)
@Conditional(NoStandInDatabase.class)
@ConditionalOnBean(DataSource.class)
@EnableConfigurationProperties(SleepProperties.class)
@Import({DatabaseInitializationDependencyConfigurer.class, JpaConfiguration.class, PoolConfiguration.class})
public final class SleepAutoConfiguration {

    /** Where our tables go, and the names of the entities that need them. */
    record Home(DataSource dataSource, @Nullable String schema, String entities) {}

    /** The feeds that have a table. */
    record Sources(List<DocumentSource> all) {}

    @Bean
    @DependsOnDatabaseInitialization
    Database sleepDatabase(
            ObjectProvider<Home> jpa, ObjectProvider<DataSource> dataSources, SleepProperties properties) {
        Home home = jpa.getIfAvailable(() -> new Home(dataSources.getObject(), null, "the app"));
        String schema = properties.schema().name();
        try {
            return Database.open(
                    home.dataSource(),
                    schema == null || schema.isBlank() ? home.schema() : schema.strip(),
                    properties.schema().migrate());
        } catch (SetupException e) {
            throw new SetupException(
                    "The feed of " + home.entities() + " cannot start. " + e.problem(), e.fix(), e.getCause());
        }
    }

    @Bean
    Feeds sleepFeeds(Database database) {
        return new Feeds(database);
    }

    @Bean
    Changelog sleepChangelog(Database database) {
        return new Changelog(database);
    }

    @Bean
    Journal sleepJournal(Database database) {
        return new Journal(database);
    }

    @Bean
    FeedCatalog sleepFeedCatalog(ObjectProvider<Sources> sources, ObjectProvider<Feed> others) {
        List<Feed> feeds = new ArrayList<>();
        sources.ifAvailable(entities -> entities.all().forEach(source -> feeds.add(source.feed())));
        others.forEach(feeds::add);
        Map<String, Feed> byPath = new HashMap<>();
        for (Feed feed : feeds) {
            Feed other = byPath.put(feed.path().replaceAll("\\{\\w+}", "{}"), feed);
            if (other != null) {
                throw new SetupException(
                        "The feeds of " + other.name() + " and " + feed.name() + " have the same path, " + feed.path()
                                + ".",
                        "Give one of them its own, as in @Syncable(path = \"/other" + feed.path() + "\").");
            }
        }
        return new FeedCatalog(List.copyOf(feeds));
    }

    @Bean
    Publishing sleepPublishing(
            Database database,
            FeedCatalog catalog,
            ObjectProvider<Sources> sources,
            ObjectProvider<PoolSize> pool,
            SleepProperties properties) {
        return new Publishing(
                database,
                catalog,
                sources.getIfAvailable(() -> new Sources(List.of())).all(),
                new Publishing.Settings(
                        properties.scan().interval(),
                        properties.history().retention(),
                        properties.capture().triggers(),
                        pool.getIfAvailable(() -> PoolSize.UNKNOWN).connections()));
    }
}
