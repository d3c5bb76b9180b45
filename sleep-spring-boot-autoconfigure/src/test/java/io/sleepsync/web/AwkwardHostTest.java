package io.sleepsync.web;

import static io.sleepsync.web.Kennel.assertRefused;
import static io.sleepsync.web.Kennel.awaitWaiting;
import static io.sleepsync.web.Kennel.ids;
import static org.assertj.core.api.Assertions.assertThat;

import io.sleepsync.ChangeFeed;
import io.sleepsync.FeedResponse;
import io.sleepsync.Syncable;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.TestApp;
import io.sleepsync.web.Kennel.Dog;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.hibernate.annotations.TenantId;
import org.hibernate.context.spi.CurrentTenantIdentifierResolver;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.hibernate.autoconfigure.HibernatePropertiesCustomizer;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import org.springframework.web.servlet.function.RequestPredicates;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerResponse;
import tools.jackson.databind.json.JsonMapper;

/** An app with functional endpoints, a filter without async support, and an interceptor that sets the tenant. */
class AwkwardHostTest {

    private static final String BEHIND_THE_FILTER = "/users/ann/notes/_changes";
    private static final ThreadLocal<String> TENANT = ThreadLocal.withInitial(() -> "public");

    private static TestApp app;

    @BeforeAll
    static void start() {
        app = Kennel.builder(Db.H2)
                .with(Bill.class, Bills.class, Host.class)
                .properties("sleep.web.max-waiting-clients=51", "spring.jpa.open-in-view=false")
                .start();
    }

    @AfterAll
    static void stop() {
        app.close();
    }

    @Test
    void theFeedBeatsFunctionalEndpoints() {
        assertThat(app.get("/keepers/7").body()).isEqualTo("functional");
        assertThat(app.get("/keepers/_changes").body()).contains("last_seq");
        assertThat(app.send("POST", "/keepers/_changes", "{}").body()).contains("last_seq");
    }

    @Test
    void theAppsControllerServesTheTenantThatItRanFor() {
        for (String tenant : List.of("a", "public")) {
            TENANT.set(tenant);
            app.persist(new Bill("of " + tenant));
        }

        assertThat(ids(app.json("/my-bills", "Tenant", "a").get("results"))).containsExactly("of a");
    }

    @Test
    void clientsThatMustHoldAThreadLeaveMostToTheApp() {
        List<CompletableFuture<HttpResponse<String>>> polls = IntStream.range(0, 26)
                .mapToObj(i -> longPoll(BEHIND_THE_FILTER, "{}", i + 1))
                .toList();

        assertRefused(app.get(BEHIND_THE_FILTER + "?feed=longpoll&timeout=0"), 503, "max-waiting-clients");
        app.persist(new Kennel.Note("wake", "ann"));
        assertThat(polls).allSatisfy(poll -> assertThat(poll.join().body()).contains("wake"));
        awaitWaiting(app, 0);
    }

    @Test
    void aLongListOfIdsTakesThePlacesOfSeveralClients() {
        List<String> ids = IntStream.range(0, 10_000).mapToObj(i -> "id" + i).toList();
        CompletableFuture<HttpResponse<String>> poll = longPoll(
                "/dogs/_changes",
                JsonMapper.shared().writeValueAsString(Map.of("filter", "_doc_ids", "doc_ids", ids)),
                1);

        assertRefused(app.get("/dogs/_changes?feed=longpoll&timeout=0"), 503, "max-waiting-clients");
        app.persist(new Dog("id7", "Rex"));
        assertThat(poll.join().body()).contains("id7");
        awaitWaiting(app, 0);
        assertThat(app.get("/dogs/_changes?feed=longpoll").statusCode()).isEqualTo(200);
    }

    private static CompletableFuture<HttpResponse<String>> longPoll(String path, String body, int waitingThen) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(app.url(path + "?feed=longpoll&since=now")))
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
        CompletableFuture<HttpResponse<String>> poll =
                TestApp.HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString());
        awaitWaiting(app, waitingThen);
        return poll;
    }

    @Entity(name = "Bill")
    @Syncable(routes = false)
    static class Bill {
        @Id
        public String id;

        @TenantId
        public String tenant;

        Bill() {}

        Bill(String id) {
            this.id = id;
        }
    }

    @RestController
    record Bills(ChangeFeed<Bill> feed) {
        @GetMapping("/my-bills")
        FeedResponse mine() {
            return feed.serve();
        }
    }

    static class Host
            implements WebMvcConfigurer,
                    HandlerInterceptor,
                    CurrentTenantIdentifierResolver<String>,
                    HibernatePropertiesCustomizer {

        @Bean
        RouterFunction<ServerResponse> keepers() {
            return RouterFunctions.route(
                    RequestPredicates.path("/keepers/{id}"),
                    request -> ServerResponse.ok().body("functional"));
        }

        /** As {@code @WebFilter} is by default. */
        @Bean
        FilterRegistrationBean<Filter> withoutAsync() {
            Filter pass = (request, response, chain) -> chain.doFilter(request, response);
            FilterRegistrationBean<Filter> filter = new FilterRegistrationBean<>(pass);
            filter.setAsyncSupported(false);
            filter.addUrlPatterns(BEHIND_THE_FILTER);
            return filter;
        }

        @Override
        public void addInterceptors(InterceptorRegistry registry) {
            registry.addInterceptor(this).addPathPatterns("/my-bills");
        }

        @Override
        public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
            TENANT.set(request.getHeader("Tenant"));
            return true;
        }

        @Override
        public void postHandle(
                HttpServletRequest request, HttpServletResponse response, Object handler, ModelAndView view) {
            TENANT.remove();
        }

        @Override
        public String resolveCurrentTenantIdentifier() {
            return TENANT.get();
        }

        @Override
        public boolean validateExistingCurrentSessions() {
            return true;
        }

        @Override
        public void customize(Map<String, Object> properties) {
            properties.put("hibernate.tenant_identifier_resolver", this);
        }
    }
}
