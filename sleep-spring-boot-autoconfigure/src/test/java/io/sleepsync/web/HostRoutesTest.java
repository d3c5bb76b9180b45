package io.sleepsync.web;

import static io.sleepsync.web.Kennel.assertRefused;
import static io.sleepsync.web.Kennel.ids;
import static io.sleepsync.web.Kennel.parse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonView;
import io.sleepsync.ChangeFeed;
import io.sleepsync.FeedResponse;
import io.sleepsync.Syncable;
import io.sleepsync.store.SetupException;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.TestApp;
import io.sleepsync.web.Kennel.Dog;
import io.sleepsync.web.Kennel.Keeper;
import io.sleepsync.web.Kennel.Note;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.domain.Page;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.data.repository.CrudRepository;
import org.springframework.data.rest.core.annotation.RepositoryRestResource;
import org.springframework.data.rest.core.config.Projection;
import org.springframework.http.ResponseEntity;
import org.springframework.test.web.servlet.request.MockMvcRequestBuilders;
import org.springframework.test.web.servlet.setup.MockMvcBuilders;
import org.springframework.web.bind.annotation.CrossOrigin;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.WebApplicationContext;
import org.springframework.web.filter.ShallowEtagHeaderFilter;
import org.springframework.web.method.HandlerTypePredicate;
import org.springframework.web.servlet.config.annotation.CorsRegistry;
import org.springframework.web.servlet.config.annotation.PathMatchConfigurer;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** An app with a context path, a prefix, CORS, an ETag filter, a catch-all route and advice, Data REST and springdoc. */
class HostRoutesTest {

    private static final String DOGS = "/shop/api/dogs";

    private static TestApp app;

    @BeforeAll
    static void start() {
        app = TestApp.on(Db.H2)
                .features(TestApp.Feature.SPRINGDOC, TestApp.Feature.DATA_REST)
                .with(
                        Dog.class,
                        Note.class,
                        Keeper.class,
                        Dogs.class,
                        Others.class,
                        Host.class,
                        Bird.class,
                        Fish.class,
                        Kennel.CatchAll.class)
                .properties(
                        "server.servlet.context-path=/shop",
                        "spring.data.rest.base-path=/rest",
                        // The springdoc for Boot 4.0 fails on Data REST's own schemas.
                        "springdoc.enable-data-rest=false",
                        "page.origin=http://page.example")
                .start();
        app.persist(new Dog("1", "Rex"));
        app.persist(new Note("mine", "me"));
    }

    @AfterAll
    static void stop() {
        app.close();
    }

    @Test
    void feedsGoUnderTheAppsPrefixAndBeatItsCatchAll() {
        assertThat(app.json(DOGS + "/_changes?include_docs=true")
                        .at("/results/0/doc/name")
                        .asString())
                .isEqualTo("Rex");
        assertThat(ids(app.json("/shop/users/me/notes/_changes").get("results")))
                .containsExactly("mine");
        assertRefused(app.get(DOGS + "/_changes?since=x", "Accept", "text/html"), 400, "since");
        assertRefused(app.get(DOGS + "/_sync/db/a/b"), 404, "missing");
        assertThat(app.get("/shop/api/anything").body()).isEqualTo("page");
    }

    @Test
    void leavesARouteThatTheAppMapsItself() {
        assertThat(app.get("/shop/api/keepers/_changes").body()).isEqualTo("the app's own");
    }

    @Test
    void findsPathsAndWhatTheAppShows() {
        AppRoutes routes = app.bean(AppRoutes.class);

        assertThat(routes.feedPath("Cat", List.of("/cats"))).isEqualTo("/cats");
        assertThatThrownBy(() -> routes.feedPath("Toy", List.of("/toyes", "/toys")))
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("Toy", "/api/v1/toys, /api/v2/toys", "@Syncable(path = ");
        assertThat(routes.shows("/api/v1/toys", Dog.class)).isTrue();
        assertThat(routes.shows("/api/v1/toys", Note.class)).isFalse();
        assertThat(routes.shows("/api/keepers", Keeper.class))
                .as("only with a view, or in answer to a POST")
                .isFalse();
        assertThat(routes.mvcMapper()).containsSame(app.bean(JsonMapper.class));
    }

    @Test
    void followsDataRestUnlessAProjectionHidesFields() {
        HttpResponse<String> birds =
                app.get("/shop/rest/birds/_changes?include_docs=true", "Origin", "http://birds.example");

        assertThat(birds.statusCode()).isEqualTo(200);
        assertThat(birds.headers().allValues("Access-Control-Allow-Origin")).containsExactly("http://birds.example");
        assertRefused(app.get("/shop/rest/fishes/_changes?include_docs=true"), 400, "only ids");
    }

    @Test
    void takesGlobalCorsAndTheCollectionsCrossOrigin() {
        for (String origin : List.of("http://page.example", "http://global.example")) {
            HttpResponse<String> read = app.get(DOGS + "/_changes", "Origin", origin);
            assertThat(read.headers().allValues("Access-Control-Allow-Origin")).containsExactly(origin);
            assertThat(read.headers().allValues("Access-Control-Expose-Headers").toString())
                    .contains("Sleep-Log-Id");
        }
        assertThat(app.send(
                                "OPTIONS",
                                DOGS + "/_sync/db/_local/x",
                                null,
                                "Origin",
                                "http://page.example",
                                "Access-Control-Request-Method",
                                "PUT")
                        .headers()
                        .allValues("Access-Control-Allow-Origin"))
                .containsExactly("http://page.example");
        assertThat(app.get(DOGS + "/_changes", "Origin", "http://other.example").statusCode())
                .isEqualTo(403);
        assertThat(app.get("/shop/users/me/notes/_changes", "Origin", "http://page.example")
                        .statusCode())
                .isEqualTo(403);
    }

    @Test
    void theAppsControllerStreamsAFeedPastTheEtagFilter() throws IOException {
        assertRefused(app.get("/shop/api/my-notes?limit=x"), 400, "limit");
        try (Listener client = new Listener(app, "/shop/api/my-notes?feed=continuous")) {
            assertThat(client.head()).contains(" 200").doesNotContain("ETag");
            assertThat(client.row().get("id").asString()).isEqualTo("mine");
            app.tx(entities -> entities.persist(new Note("theirs", "them")));
            app.tx(entities -> entities.remove(entities.find(Note.class, "mine")));
            assertThat(client.row().get("deleted").asBoolean()).isTrue();
        }
    }

    @Test
    void answersTheAppsMockMvcTests() throws Exception {
        String body = MockMvcBuilders.webAppContextSetup((WebApplicationContext) app.context())
                .build()
                .perform(MockMvcRequestBuilders.get("/api/dogs/_changes").param("feed", "longpoll"))
                .andReturn()
                .getResponse()
                .getContentAsString();

        assertThat(ids(parse(body).get("results"))).containsExactly("1");
    }

    @Test
    void appearsInSpringdoc() {
        JsonNode paths = app.json("/shop/v3/api-docs").get("paths");

        assertThat(paths.propertyNames())
                .contains("/api/dogs/_changes", "/api/dogs/_sync/db")
                .noneMatch(path -> path.contains("_local"));
        assertThat(paths.get("/users/{owner}/notes/_changes")
                        .at("/get/parameters")
                        .findValuesAsString("name"))
                .contains("owner", "since", "include_docs")
                .doesNotContain("history");
        assertThat(paths.get("/api/dogs/_changes")
                        .at("/get/responses/200/content/application~1json/schema/properties/last_seq/type")
                        .asString())
                .isEqualTo("integer");
    }

    @Entity(name = "Bird")
    @Syncable
    static class Bird {
        @Id
        public Long id;
    }

    @Entity(name = "Fish")
    @Syncable(path = "/rest/fishes")
    static class Fish {
        @Id
        public Long id;
    }

    @CrossOrigin("http://birds.example")
    public interface Birds extends CrudRepository<Bird, Long> {}

    @RepositoryRestResource(path = "fishes", excerptProjection = IdOnly.class)
    public interface Fishes extends CrudRepository<Fish, Long> {}

    @Projection(types = Fish.class)
    public interface IdOnly {
        Long getId();
    }

    @RestController
    @CrossOrigin("${page.origin}")
    static class Dogs {
        @GetMapping("/dogs")
        List<Dog> all() {
            return List.of();
        }
    }

    @RestController
    static class Others {
        private final ChangeFeed<Note> notes;

        Others(ChangeFeed<Note> notes) {
            this.notes = notes;
        }

        @GetMapping("/my-notes")
        FeedResponse myNotes() {
            return notes.partition("me").serve();
        }

        @GetMapping({"/v1/toys", "/v2/toys", "/owners/{id}/cats"})
        ResponseEntity<Page<Dog>> paged() {
            return ResponseEntity.ok(Page.empty());
        }

        @GetMapping("/keepers")
        @JsonView(Object.class)
        List<Keeper> keepers() {
            return List.of();
        }

        @PostMapping("/keepers")
        Keeper create() {
            return new Keeper();
        }

        @GetMapping("/keepers/_changes")
        String own() {
            return "the app's own";
        }

        @GetMapping("/**")
        String page() {
            return "page";
        }
    }

    @Configuration(proxyBeanMethods = false)
    @EnableJpaRepositories(considerNestedRepositories = true)
    static class Host implements WebMvcConfigurer {
        @Override
        public void configurePathMatch(PathMatchConfigurer paths) {
            paths.addPathPrefix("/api", HandlerTypePredicate.forAssignableType(Dogs.class, Others.class));
        }

        @Override
        public void addCorsMappings(CorsRegistry cors) {
            cors.addMapping("/**").allowedOrigins("http://global.example");
        }

        @Bean
        ShallowEtagHeaderFilter etags() {
            return new ShallowEtagHeaderFilter();
        }
    }
}
