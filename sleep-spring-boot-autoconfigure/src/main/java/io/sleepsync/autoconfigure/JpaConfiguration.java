package io.sleepsync.autoconfigure;

import io.sleepsync.capture.Capture;
import io.sleepsync.capture.DataSourceTaps;
import io.sleepsync.jpa.DocumentBinder;
import io.sleepsync.jpa.EntityFeeds;
import io.sleepsync.jpa.PersistenceUnit;
import io.sleepsync.publish.Publishing;
import io.sleepsync.store.Database;
import jakarta.persistence.EntityManagerFactory;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Role;

/** The feeds of the app's entities. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = {"org.hibernate.SessionFactory", "org.springframework.orm.jpa.EntityManagerFactoryInfo"})
@ConditionalOnBean(EntityManagerFactory.class)
final class JpaConfiguration {

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static DataSourceTaps sleepDataSourceTaps() {
        return new DataSourceTaps();
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static ChangeFeedRegistrar sleepChangeFeedRegistrar() {
        return new ChangeFeedRegistrar();
    }

    @Bean
    PersistenceUnit sleepPersistenceUnit(ApplicationContext context, ChangeFeedRegistrar annotated) {
        EntityManagerFactory factory = PersistenceUnits.choose(context);
        annotated.checkAreEntities(factory);
        return new PersistenceUnit(factory, new SpringHost(context).mapper());
    }

    @Bean
    SleepAutoConfiguration.Home sleepHome(PersistenceUnit unit) {
        return PersistenceUnits.homeOf(unit.factory());
    }

    @Bean
    DocumentBinder sleepDocumentBinder(PersistenceUnit unit) {
        return new DocumentBinder(unit.factory(), unit.mapper());
    }

    @Bean
    EntityFeeds sleepEntityFeeds(PersistenceUnit unit, Database database, ApplicationContext context) {
        SpringHost host = new SpringHost(context);
        host.checkMappers(unit.factory());
        return new EntityFeeds(unit, database, host);
    }

    @Bean
    SleepAutoConfiguration.Sources sleepSources(EntityFeeds feeds) {
        return new SleepAutoConfiguration.Sources(feeds.sources());
    }

    @Bean
    @Lazy(false)
    Capture sleepCapture(
            EntityFeeds feeds,
            Publishing publishing,
            DataSourceTaps taps,
            Database database,
            SleepProperties properties) {
        Capture capture = feeds.capture(publishing, properties.capture().triggers());
        if (feeds.sources().isEmpty()) {
            taps.dismissUnused();
        } else {
            taps.start(capture, database.dataSource());
            publishing.addChore(capture::recheckSchema);
        }
        return capture;
    }
}
