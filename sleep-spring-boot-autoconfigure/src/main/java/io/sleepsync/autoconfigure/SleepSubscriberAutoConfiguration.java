package io.sleepsync.autoconfigure;

import io.sleepsync.follow.Followers;
import io.sleepsync.follow.Owner;
import io.sleepsync.follow.SubscriberContext;
import io.sleepsync.follow.Subscribers;
import io.sleepsync.follow.Subscriptions;
import io.sleepsync.store.Changelog;
import io.sleepsync.store.Database;
import io.sleepsync.store.FeedCatalog;
import io.sleepsync.store.Feeds;
import io.sleepsync.store.Heads;
import io.sleepsync.store.Journal;
import io.sleepsync.web.Exchanges;
import io.sleepsync.web.Owners;
import io.sleepsync.web.Routes;
import io.sleepsync.web.SubscriptionRoutes;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.context.properties.ConfigurationPropertiesBindHandlerAdvisor;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Calls subscribers, and lets callers become ones. */
@AutoConfiguration(
        after = SleepFollowAutoConfiguration.class,
        afterName = "io.sleepsync.autoconfigure.SleepWebAutoConfiguration")
@ConditionalOnBean(Followers.class)
@EnableConfigurationProperties(SleepSubscriberProperties.class)
public final class SleepSubscriberAutoConfiguration {

    @Bean
    static ConfigurationPropertiesBindHandlerAdvisor sleepSubscribersFileVariable() {
        return EnvironmentVariables::allowingSubscribersFile;
    }

    @Bean
    SubscriberContext sleepSubscriberContext(
            Database database,
            Feeds feeds,
            Journal journal,
            Changelog changelog,
            Heads heads,
            Followers followers,
            SleepSubscriberProperties properties) {
        return new SubscriberContext(
                database,
                feeds,
                journal,
                changelog,
                heads,
                followers,
                SubscriberSettings.limits(properties.subscriptions()));
    }

    @Bean
    Subscribers sleepSubscribers(
            SubscriberContext context,
            FeedCatalog catalog,
            SleepSubscriberProperties properties,
            Environment environment,
            ObjectProvider<Owner.Rights> rights) {
        SubscriberSettings settings = new SubscriberSettings(properties, catalog);
        return new Subscribers(context, catalog, settings.subscribers(environment), rights.getIfAvailable());
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnBean(type = "io.sleepsync.web.Routes")
    static class OverHttp {

        @Bean
        Owners sleepSubscriptionOwners(ApplicationContext context) {
            return Owners.of(context);
        }

        @Bean
        SubscriptionRoutes sleepSubscriptionRoutes(
                Routes routes,
                Exchanges exchanges,
                FeedCatalog catalog,
                SubscriberContext context,
                Subscribers subscribers,
                Owners owners,
                SleepSubscriberProperties properties) {
            return new SubscriptionRoutes(
                    routes,
                    exchanges,
                    catalog,
                    new Subscriptions(context, subscribers),
                    owners,
                    context.limits().allowedCallbacks(),
                    properties.subscriptions().deltaFormat());
        }
    }
}
