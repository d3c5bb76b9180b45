package io.sleepsync.autoconfigure;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.util.unit.DataSize;

/**
 * Settings of the proxy at /sparql.
 *
 * @param queryUrl URL of the store's query endpoint. Setting it switches the proxy on, if Jena is present.
 * @param updateUrl URL of the store's update endpoint. Defaults to the query URL.
 * @param username User for HTTP Basic authentication at the store.
 * @param password Password of that user.
 * @param updateUsername User for updates, if it is another one.
 * @param updatePassword Password of the user for updates.
 * @param access Spring Security expression that says who may query, update and subscribe.
 * @param timeout Longest wait for an answer of the store, for an update's turn, and for working out its differences.
 * @param maxTriples Most triples that one update request may read or write.
 * @param maxRequestSize Largest request body.
 */
@ConfigurationProperties("sleep.sparql")
record SleepSparqlProperties(
        @Nullable String queryUrl,
        @Nullable String updateUrl,
        @Nullable String username,
        @Nullable String password,
        @Nullable String updateUsername,
        @Nullable String updatePassword,
        @DefaultValue("") String access,

        @DefaultValue("60s") @DurationUnit(ChronoUnit.SECONDS)
        Duration timeout,

        @DefaultValue("100000") int maxTriples,
        @DefaultValue("10MB") DataSize maxRequestSize) {

    /** Leaves out the credentials. */
    @Override
    public String toString() {
        return "sleep.sparql";
    }
}
