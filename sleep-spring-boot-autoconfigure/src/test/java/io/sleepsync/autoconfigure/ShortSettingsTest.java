package io.sleepsync.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.http.HttpHeaders;
import org.springframework.mock.env.MockEnvironment;

/** Settings in which people leave out what seems obvious. */
class ShortSettingsTest {

    private final MockEnvironment environment = new MockEnvironment();

    @Test
    void aBareLoginLimitIsSeconds() {
        environment.setProperty("sleep.web.reauthorize-after", "600");

        assertThat(Binder.get(environment)
                        .bindOrCreate("sleep.web", WebProperties.class)
                        .reauthorizeAfter())
                .hasSeconds(600);
    }

    @Test
    void aPasswordForUpdatesGoesWithTheUserOfQueries() {
        environment
                .withProperty("sleep.sparql.query-url", "http://store.invalid/q")
                .withProperty("sleep.sparql.username", "me")
                .withProperty("sleep.sparql.password", "r")
                .withProperty("sleep.sparql.update-password", "w");
        SleepSparqlProperties given = Binder.get(environment).bindOrCreate("sleep.sparql", SleepSparqlProperties.class);

        assertThat(SparqlEndpoints.of(given, environment).updates())
                .extracting("authorization")
                .isEqualTo("Basic " + HttpHeaders.encodeBasicAuth("me", "w", null));
    }
}
