package io.sleepsync.testing;

import io.sleepsync.ChangeFeed;
import jakarta.persistence.Converter;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.MappedSuperclass;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.bridge.SLF4JBridgeHandler;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A real Spring Boot app on a free loopback port, made of just the entities and beans that a test names. */
public final class TestApp implements AutoCloseable {

    public static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** What the test class path would switch on in every app, and the part of a class name that tells each. */
    public enum Feature {
        SECURITY("^org.springframework.boot.security"),
        ACTUATOR(
                "^org.springframework.boot.(actuate|health|micrometer)|^org.springframework.*(actuate|Health|Metrics)"),
        DATA_REST("^org.springframework.boot.(data.rest|hateoas)"),
        FLYWAY("^org.springframework.boot.flyway"),
        LIQUIBASE("^org.springframework.boot.liquibase"),
        SPRINGDOC("^org.springdoc");

        private final String pattern;

        Feature(String pattern) {
            this.pattern = pattern;
        }
    }

    private static final List<String> AUTO_CONFIGURATIONS =
            ImportCandidates.load(AutoConfiguration.class, null).getCandidates();

    static {
        // Keeps logback-test.xml and any LogCapture in place when an app starts.
        System.setProperty("org.springframework.boot.logging.LoggingSystem", "none");
        SLF4JBridgeHandler.removeHandlersForRootLogger();
        SLF4JBridgeHandler.install();
    }

    private final ConfigurableApplicationContext context;
    private final Db.Instance database;

    private TestApp(ConfigurableApplicationContext context, Db.Instance database) {
        this.context = context;
        this.database = database;
    }

    public static Builder on(Db db) {
        return on(db.create());
    }

    public static Builder on(Db.Instance database) {
        return new Builder(database);
    }

    public ConfigurableApplicationContext context() {
        return context;
    }

    public Db.Instance database() {
        return database;
    }

    public <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    @SuppressWarnings("unchecked")
    public <T> ChangeFeed<T> feed(Class<T> entity) {
        return (ChangeFeed<T>) context.getBeanProvider(ResolvableType.forClassWithGenerics(ChangeFeed.class, entity))
                .getObject();
    }

    public JdbcTemplate jdbc() {
        return bean(JdbcTemplate.class);
    }

    public void tx(Consumer<EntityManager> work) {
        inTx(entityManager -> {
            work.accept(entityManager);
            return null;
        });
    }

    public <T> T inTx(Function<EntityManager, T> work) {
        EntityManager shared = SharedEntityManagerCreator.createSharedEntityManager(bean(EntityManagerFactory.class));
        return new TransactionTemplate(bean(PlatformTransactionManager.class)).execute(status -> work.apply(shared));
    }

    public <T> T persist(T entity) {
        tx(entityManager -> entityManager.persist(entity));
        return entity;
    }

    public int port() {
        return context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    }

    public String url(String path) {
        return "http://127.0.0.1:" + port() + path;
    }

    /** Headers are given as name, value, name, value. */
    public HttpResponse<String> get(String path, String... headers) {
        return send("GET", path, null, headers);
    }

    /** A body is sent as JSON unless a header says otherwise. */
    public HttpResponse<String> send(String method, String path, String body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url(path)))
                .timeout(Duration.ofSeconds(60))
                .method(
                        method,
                        body == null ? HttpRequest.BodyPublishers.noBody() : HttpRequest.BodyPublishers.ofString(body));
        if (body != null) {
            request.header("Content-Type", "application/json");
        }
        for (int i = 0; i < headers.length; i += 2) {
            request.setHeader(headers[i], headers[i + 1]);
        }
        try {
            return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** The body of a GET that must answer 200. */
    public JsonNode json(String path, String... headers) {
        HttpResponse<String> response = get(path, headers);
        if (response.statusCode() != 200) {
            throw new AssertionError("GET " + path + " answered " + response.statusCode() + ": " + response.body());
        }
        return JsonMapper.shared().readTree(response.body());
    }

    @Override
    public void close() {
        context.close();
    }

    /** Describes an app; it can be started several times, for more instances or a restart. */
    public static final class Builder {

        private final Db.Instance database;
        private final List<Class<?>> managed = new ArrayList<>();
        private final List<Class<?>> sources = new ArrayList<>(List.of(Base.class));
        private final List<Consumer<GenericApplicationContext>> initializers = new ArrayList<>();
        private final Map<String, Object> properties = new LinkedHashMap<>();
        private Set<Feature> features = Set.of();

        private Builder(Db.Instance database) {
            this.database = database;
            properties(
                    "spring.datasource.url=" + database.url(),
                    "spring.datasource.username=" + database.user(),
                    "spring.datasource.hikari.minimum-idle=1",
                    "spring.jpa.hibernate.ddl-auto=update",
                    "spring.jpa.properties.hibernate.integration.envers.enabled=false",
                    "spring.jpa.properties.hibernate.cache.use_second_level_cache=false",
                    "spring.data.jpa.repositories.enabled=false",
                    "spring.main.banner-mode=off",
                    "spring.main.register-shutdown-hook=false",
                    "server.address=127.0.0.1",
                    "server.port=0",
                    "sleep.scan.interval=1h");
        }

        /** Adds entities, embeddables and converters to the persistence unit, and any other class as a bean. */
        public Builder with(Class<?>... classes) {
            for (Class<?> type : classes) {
                boolean isManaged = Stream.of(Entity.class, Embeddable.class, MappedSuperclass.class, Converter.class)
                        .anyMatch(type::isAnnotationPresent);
                (isManaged ? managed : sources).add(type);
            }
            return this;
        }

        public <T> Builder bean(Class<T> type, T bean) {
            initializers.add(context -> context.registerBean(type.getName(), type, () -> bean));
            return this;
        }

        public Builder features(Feature... wanted) {
            features = Set.of(wanted);
            return this;
        }

        /** Each is name=value. */
        public Builder properties(String... settings) {
            for (String setting : settings) {
                int equals = setting.indexOf('=');
                properties.put(setting.substring(0, equals), setting.substring(equals + 1));
            }
            return this;
        }

        /** As if the process had these environment variables. */
        public Builder environment(Map<String, Object> variables) {
            String name = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
            initializers.add(context -> context.getEnvironment()
                    .getPropertySources()
                    .replace(name, new SystemEnvironmentPropertySource(name, variables)));
            return this;
        }

        /** Leaves out the web server, which starts faster. */
        public Builder withoutWeb() {
            return properties("spring.main.web-application-type=none");
        }

        public TestApp start() {
            SpringApplication application = new SpringApplication(sources.toArray(Class<?>[]::new));
            application.setDefaultProperties(Map.of("spring.autoconfigure.exclude", excluded()));
            application.addInitializers((GenericApplicationContext context) -> {
                String[] names = managed.stream().map(Class::getName).toArray(String[]::new);
                context.registerBean(PersistenceManagedTypes.class, () -> PersistenceManagedTypes.of(names));
                AutoConfigurationPackages.register(
                        context,
                        managed.stream().map(Class::getPackageName).distinct().toArray(String[]::new));
                initializers.forEach(initializer -> initializer.accept(context));
            });
            String[] arguments = properties.entrySet().stream()
                    .map(property -> "--" + property.getKey() + "=" + property.getValue())
                    .toArray(String[]::new);
            return new TestApp(application.run(arguments), database);
        }

        private String excluded() {
            return AUTO_CONFIGURATIONS.stream()
                    .filter(name -> Arrays.stream(Feature.values())
                            .anyMatch(feature ->
                                    !features.contains(feature) && name.matches("(" + feature.pattern + ").*")))
                    .collect(Collectors.joining(","));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    static class Base {}
}
