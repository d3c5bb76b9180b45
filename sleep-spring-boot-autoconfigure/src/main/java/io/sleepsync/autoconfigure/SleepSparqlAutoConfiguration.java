package io.sleepsync.autoconfigure;

import io.sleepsync.sparql.SparqlHandler;
import io.sleepsync.sparql.TripleStore;
import io.sleepsync.sparql.Updates;
import io.sleepsync.sparql.Upkeep;
import io.sleepsync.store.Database;
import io.sleepsync.store.Feed;
import io.sleepsync.store.Feeds;
import io.sleepsync.store.Heads;
import io.sleepsync.store.Partitioning;
import io.sleepsync.store.SetupException;
import io.sleepsync.web.Routes;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.core.env.Environment;
import org.springframework.util.unit.DataSize;

/** Serves /sparql in front of a triple store, and makes its updates a feed for subscribers. */
@AutoConfiguration(after = SleepWebAutoConfiguration.class)
@ConditionalOnClass(name = "org.apache.jena.update.UpdateRequest")
@ConditionalOnBean({Database.class, Routes.class})
@Conditional(SparqlEndpoints.Given.class)
@EnableConfigurationProperties(SleepSparqlProperties.class)
public final class SleepSparqlAutoConfiguration {

    private static final String PATH = "/sparql";
    private static final String FEED = "sleepSparqlFeed";

    @Bean(FEED)
    Feed sleepSparqlFeed(Feeds feeds, SleepSparqlProperties properties) {
        return new Feed(
                feeds.register(PATH),
                PATH,
                PATH,
                void.class,
                Feed.Content.TRIPLES,
                false,
                properties.access().strip(),
                false,
                Partitioning.NONE);
    }

    @Bean
    TripleStore sleepTripleStore(SleepSparqlProperties properties, Environment environment) {
        checkLimits(properties);
        SparqlEndpoints endpoints = SparqlEndpoints.of(properties, environment);
        LogFactory.getLog(getClass())
                .info(PATH + " passes queries to " + endpoints.queries() + " and updates to " + endpoints.updates());
        return new TripleStore(endpoints.queries(), endpoints.updates(), properties.timeout());
    }

    @Bean
    Updates sleepSparqlUpdates(
            TripleStore store,
            SleepSparqlProperties properties,
            Database database,
            Heads heads,
            @Qualifier(FEED) Feed feed) {
        return new Updates(store, properties.maxTriples(), database, heads, feed);
    }

    @Bean
    Upkeep sleepSparqlUpkeep(Updates updates) {
        return new Upkeep(updates);
    }

    @Bean
    SmartInitializingSingleton sleepSparqlRoute(
            Routes routes,
            TripleStore store,
            Updates updates,
            SleepSparqlProperties properties,
            @Qualifier(FEED) Feed feed) {
        SparqlHandler handler = new SparqlHandler(
                store, updates, (int) properties.maxRequestSize().toBytes());
        return () -> {
            try {
                routes.serve(PATH, feed, SparqlHandler::cannotBeForged, handler);
                routes.serve(PATH + "/", feed, SparqlHandler::cannotBeForged, handler);
            } catch (SetupException e) {
                // The usual advice is about @Syncable, which this feed does not have.
                throw new SetupException(
                        e.problem(),
                        "Under Spring Security, set sleep.sparql.access to a rule such as hasRole('ADMIN'), or to"
                                + " permitAll. Without Spring Security, leave it out.");
            }
        };
    }

    private static void checkLimits(SleepSparqlProperties properties) {
        long size = properties.maxRequestSize().toBytes();
        if (properties.timeout().toMillis() <= 0
                || properties.maxTriples() <= 0
                || size <= 0
                || size > DataSize.ofGigabytes(1).toBytes()) {
            throw new SetupException(
                    "A limit under sleep.sparql is out of range.",
                    "Give timeout, max-triples and max-request-size values above 0, the last at most 1GB.");
        }
    }
}
