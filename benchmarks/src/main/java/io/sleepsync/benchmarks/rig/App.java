package io.sleepsync.benchmarks.rig;

import io.sleepsync.ChangeFeed;
import io.sleepsync.benchmarks.model.Dog;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.ResolvableType;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** A real Spring Boot app on a loopback port. The starter's settings are its defaults unless a scenario names one. */
public final class App implements AutoCloseable {

    private final ConfigurableApplicationContext context;
    private final Database database;
    private final EntityManager entityManager;
    private final TransactionTemplate transactions;

    private App(ConfigurableApplicationContext context, Database database) {
        this.context = context;
        this.database = database;
        this.entityManager = SharedEntityManagerCreator.createSharedEntityManager(bean(EntityManagerFactory.class));
        this.transactions = new TransactionTemplate(bean(PlatformTransactionManager.class));
    }

    public Database database() {
        return database;
    }

    public <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    public ChangeFeed<?> feed(Class<?> entity) {
        ResolvableType type = ResolvableType.forClassWithGenerics(ChangeFeed.class, entity);
        return context.<ChangeFeed<?>>getBeanProvider(type).getObject();
    }

    public String url(String path) {
        return "http://127.0.0.1:" + context.getEnvironment().getRequiredProperty("local.server.port") + path;
    }

    public void transaction(Consumer<EntityManager> work) {
        transactions.executeWithoutResult(status -> work.accept(entityManager));
    }

    /** Returns once the feed at this path includes every commit so far, which is what a read promises. */
    public void drain(String path) throws Exception {
        Clock.await(path + " to be drained", () -> !Http.isBehind(url(path + "/_changes?since=now")));
    }

    @Override
    public void close() {
        context.close();
    }

    /** Describes an app. */
    public static final class Builder {

        private final Map<String, Object> properties = new HashMap<>();
        private final Bench bench;
        private final Database database;
        private final List<Class<?>> classes;

        Builder(Bench bench, Database database, List<Class<?>> classes) {
            this.bench = bench;
            this.database = database;
            this.classes = classes;
            with(
                    "spring.datasource.url=" + database.url,
                    "spring.datasource.username=" + database.user,
                    "spring.jpa.hibernate.ddl-auto=update",
                    "spring.jpa.open-in-view=false",
                    "spring.jpa.properties.hibernate.jdbc.batch_size=100",
                    "spring.jpa.properties.hibernate.order_inserts=true",
                    "spring.jpa.properties.hibernate.integration.envers.enabled=false",
                    "spring.data.jpa.repositories.enabled=false",
                    "spring.main.banner-mode=off",
                    "server.shutdown=immediate",
                    "server.tomcat.max-keep-alive-requests=-1",
                    "server.address=127.0.0.1",
                    "server.port=0");
        }

        /** Each setting is name=value. */
        public Builder with(String... settings) {
            for (String setting : settings) {
                String[] parts = setting.split("=", 2);
                properties.put(parts[0], parts[1]);
            }
            return this;
        }

        /** Starts it with the starter on, and waits for the scans at start-up. */
        public App start() throws Exception {
            App app = launch();
            SleepTables.awaitScans(database);
            return app;
        }

        public App startPlain() {
            return with("sleep.enabled=false").launch();
        }

        public App startWithEnvers() {
            return with("spring.jpa.properties.hibernate.integration.envers.enabled=true")
                    .startPlain();
        }

        /** Starts it, and waits for nothing more. */
        public App launch() {
            SpringApplication application = new SpringApplication(Base.class);
            application.setDefaultProperties(properties);
            application.addInitializers((GenericApplicationContext context) -> {
                AutoConfigurationPackages.register(context, Dog.class.getPackageName());
                List<String> entities = new ArrayList<>();
                for (Class<?> type : classes) {
                    if (type.isAnnotationPresent(Entity.class)) {
                        entities.add(type.getName());
                    } else {
                        context.registerBean(type);
                    }
                }
                context.registerBean(
                        PersistenceManagedTypes.class, () -> PersistenceManagedTypes.of(entities, List.of()));
            });
            return bench.keep(new App(application.run(), database));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    static class Base {}
}
