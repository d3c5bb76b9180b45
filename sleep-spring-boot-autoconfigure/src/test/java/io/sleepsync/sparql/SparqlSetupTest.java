package io.sleepsync.sparql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sleepsync.autoconfigure.SleepSparqlAutoConfiguration;
import io.sleepsync.store.Database;
import io.sleepsync.store.Feed;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.TestApp;
import io.sleepsync.testing.TestApp.Feature;
import io.sleepsync.web.Routes;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpHeaders;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;

class SparqlSetupTest {

    private static final String INSERT = "INSERT DATA { <http://s> <http://p> 1 }";

    static class OpenUrls {
        @Bean
        SecurityFilterChain chain(HttpSecurity http) throws Exception {
            return http.httpBasic(Customizer.withDefaults()).build();
        }
    }

    @Test
    void needsBothJenaAndAnEndpoint() {
        Db.Instance db = Db.H2.create();
        Database database = Database.open(new DriverManagerDataSource(db.url(), db.user(), ""), null, true);
        ApplicationContextRunner runner = new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(SleepSparqlAutoConfiguration.class))
                .withBean(Database.class, () -> database)
                .withBean(Routes.class, () -> null);

        runner.run(context -> assertThat(context).doesNotHaveBean(Feed.class));
        runner.withPropertyValues("CONFIGFILE=meant-for-something-else")
                .run(context -> assertThat(context).doesNotHaveBean(Feed.class));
        runner.withPropertyValues("sleep.sparql.query-url=http://store.invalid/")
                .withClassLoader(new FilteredClassLoader("org.apache.jena"))
                .run(context -> assertThat(context).doesNotHaveBean(Feed.class));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"store.invalid:3030", "http://me:hush@bad host/", "ftp://me:hush@store.invalid", "http:///x"})
    void aBadUrlIsNamedWithoutItsPassword(String url) {
        assertThatThrownBy(() -> new Endpoint("the-setting", url, null, null))
                .hasMessageContaining("the-setting")
                .hasMessageNotContaining("hush");
    }

    @Test
    void credentialsInAUrlBecomeAHeader() {
        Endpoint endpoint = new Endpoint("url", " HTTP://me:h%40sh@store.invalid/q?key=1 ", null, null);

        assertThat(endpoint).hasToString("HTTP://store.invalid/q");
        assertThat(endpoint.request("a=b").build()).satisfies(request -> {
            assertThat(request.uri()).hasToString("HTTP://store.invalid/q?key=1&a=b");
            assertThat(request.headers().firstValue("Authorization")).contains(basic("me", "h@sh"));
        });
    }

    @Test
    void anEndpointWithoutCredentialsTakesTheOthers() {
        Endpoint reader = new Endpoint("url", "http://reader:r@store.invalid/q", null, null);
        Endpoint writer = new Endpoint("url", "http://writer:w@store.invalid/u", null, null);
        Endpoint bare = new Endpoint("url", "http://store.invalid/u", null, null);

        assertThat(List.of(bare.orAs(reader), writer.orAs(reader)))
                .flatExtracting(
                        endpoint -> endpoint.request("").build().headers().allValues("Authorization"))
                .containsExactly(basic("reader", "r"), basic("writer", "w"));
    }

    @Test
    void underSpringSecurityItNeedsAndKeepsItsOwnRule() {
        try (Fuseki fuseki = new Fuseki()) {
            TestApp.Builder secured = TestApp.on(Db.H2)
                    .features(Feature.SECURITY)
                    .with(OpenUrls.class)
                    .properties("spring.security.user.password=pw", "spring.security.user.roles=EDITOR")
                    .properties("sleep.sparql.query-url=" + fuseki.queryUrl())
                    .properties("sleep.sparql.update-url=" + fuseki.updateUrl());
            assertThatThrownBy(secured::start).hasStackTraceContaining("sleep.sparql.access");

            try (TestApp app =
                    secured.properties("sleep.sparql.access=hasRole('EDITOR')").start()) {
                String[] anonymous = {"Content-Type", TripleStore.UPDATE};
                String[] editor = {"Content-Type", TripleStore.UPDATE, "Authorization", basic("user", "pw")};
                String[] forged = {
                    "Content-Type",
                    TripleStore.FORM,
                    "Authorization",
                    basic("user", "pw"),
                    "Origin",
                    "http://other.invalid"
                };
                assertThat(app.get("/sparql?query=ASK%7B%7D").statusCode()).isEqualTo(401);
                assertThat(app.send("POST", "/sparql", INSERT, anonymous).statusCode())
                        .isEqualTo(401);
                assertThat(app.send("POST", "/sparql", "update=" + INSERT, forged)
                                .statusCode())
                        .isIn(401, 403);
                assertThat(fuseki.quads()).isEmpty();
                assertThat(app.send("POST", "/sparql", INSERT, editor).statusCode())
                        .isEqualTo(204);

                fuseki.close();
                HttpResponse<String> withoutStore = app.send("POST", "/sparql", INSERT, editor);
                assertThat(withoutStore.statusCode()).isEqualTo(502);
                assertThat(withoutStore.body()).contains("Nothing was written");
            }
        }
    }

    private static String basic(String user, String password) {
        return "Basic " + HttpHeaders.encodeBasicAuth(user, password, null);
    }
}
