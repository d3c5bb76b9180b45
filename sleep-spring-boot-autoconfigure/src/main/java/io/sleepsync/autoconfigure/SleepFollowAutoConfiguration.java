package io.sleepsync.autoconfigure;

import io.sleepsync.follow.Followers;
import io.sleepsync.jpa.DocumentBinder;
import io.sleepsync.store.Database;
import io.sleepsync.store.FeedCatalog;
import io.sleepsync.store.Heads;
import io.sleepsync.store.Publisher;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;

/** Runs the followers, and makes one of each replication and each {@code @OnChange} method. */
@AutoConfiguration(after = SleepAutoConfiguration.class)
@ConditionalOnBean(Database.class)
@EnableConfigurationProperties(ReplicationProperties.class)
public final class SleepFollowAutoConfiguration {

    @Bean
    Followers sleepFollowers(Database database) {
        return new Followers(database);
    }

    @Bean
    SmartInitializingSingleton sleepReplications(
            ReplicationProperties properties,
            Environment environment,
            Followers followers,
            Database database,
            Heads heads,
            Publisher publisher,
            FeedCatalog feeds,
            ObjectProvider<DocumentBinder> binder) {
        return () -> {
            new UnknownSettings(environment)
                    .refuseInEach("sleep.replications", ReplicationProperties.Replication.class);
            new Replications(properties.replications(), database, heads, publisher, feeds, binder)
                    .all()
                    .forEach(followers::add);
        };
    }

    @Bean
    SmartInitializingSingleton sleepOnChangeMethods(
            ConfigurableListableBeanFactory beans,
            Followers followers,
            Database database,
            Heads heads,
            FeedCatalog feeds) {
        return () -> new OnChangeMethods(beans, database, heads, feeds).all().forEach(followers::add);
    }
}
