package io.sleepsync.autoconfigure;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.sleepsync.follow.Followers;
import io.sleepsync.publish.Publishing;
import io.sleepsync.store.Database;
import io.sleepsync.store.FeedCatalog;
import io.sleepsync.store.Pending;
import io.sleepsync.web.FeedResponses;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.servlet.DispatcherServlet;

/** Shows our state through whichever of Actuator's parts the app has. */
@AutoConfiguration(
        after = {SleepAutoConfiguration.class, SleepFollowAutoConfiguration.class, SleepWebAutoConfiguration.class})
@ConditionalOnBean({Publishing.class, Followers.class})
public final class SleepOperationsAutoConfiguration {

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ConditionalOnEnabledHealthIndicator.class)
    @EnableConfigurationProperties(HealthProperties.class)
    static class HealthConfiguration {

        @Bean
        @ConditionalOnEnabledHealthIndicator("sleep")
        @ConditionalOnMissingBean(name = "sleepHealthIndicator")
        SleepHealthIndicator sleepHealthIndicator(
                FeedCatalog catalog, Publishing publishing, Followers followers, HealthProperties properties) {
            return new SleepHealthIndicator(catalog, publishing, followers, properties.stalledAfter());
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterBinder.class)
    static class MetricsConfiguration {

        @Bean
        SleepMetrics sleepMetrics(FeedCatalog catalog, Publishing publishing, Database database, Followers followers) {
            return new SleepMetrics(catalog, publishing, new Pending(database), followers);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass({MeterBinder.class, DispatcherServlet.class})
    static class ClientMetricsConfiguration {

        @Bean
        @ConditionalOnBean(FeedResponses.class)
        MeterBinder sleepClientMetrics(FeedResponses responses) {
            return registry -> Gauge.builder("sleep.clients.waiting", responses::waitingClients)
                    .description("Long polls and streams that are open on this instance")
                    .register(registry);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
    static class EndpointConfiguration {

        @Bean
        @ConditionalOnAvailableEndpoint
        SleepEndpoint sleepEndpoint(
                FeedCatalog catalog, Publishing publishing, Database database, Followers followers, BeanFactory beans) {
            return new SleepEndpoint(catalog, publishing, database, followers, beans);
        }
    }
}
