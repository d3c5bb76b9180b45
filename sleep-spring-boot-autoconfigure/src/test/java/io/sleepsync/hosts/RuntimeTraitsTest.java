package io.sleepsync.hosts;

import static io.sleepsync.hosts.Checks.TOMBSTONE;
import static io.sleepsync.hosts.Checks.assertFollowsWrites;
import static io.sleepsync.hosts.Checks.awaitFeed;
import static io.sleepsync.hosts.Checks.eventually;
import static io.sleepsync.hosts.Checks.ourTables;
import static io.sleepsync.hosts.Checks.rows;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.sleepsync.Syncable;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.OnBothDatabases;
import io.sleepsync.testing.TestApp;
import jakarta.persistence.Cacheable;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import lombok.Data;
import org.hibernate.envers.AuditReaderFactory;
import org.hibernate.envers.Audited;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.core.env.Environment;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import tools.jackson.databind.JsonNode;

/** Settings and libraries that change how an app's beans, connections and entities behave. */
class RuntimeTraitsTest {

    @OnBothDatabases
    void poolAutoCommitOff(Db db) {
        try (TestApp app = TestApp.on(db)
                .with(Dog.class)
                .properties(
                        "spring.datasource.hikari.auto-commit=false",
                        "spring.datasource.hikari.maximum-pool-size=2",
                        "spring.jpa.properties.hibernate.connection.provider_disables_autocommit=true")
                .start()) {
            // Never committed, so the pool rolls it back.
            app.jdbc().update("insert into dog (id, name) values (1, 'Lost')");
            assertFollowsWrites(app);
            assertThat(rows(app, "/dogs")).containsOnlyKeys("100");
        }
    }

    @Test
    void lazyInitialisation() {
        try (TestApp app = TestApp.on(Db.H2)
                .with(Dog.class)
                .properties("spring.main.lazy-initialization=true")
                .start()) {
            assertFollowsWrites(app);
        }
    }

    @Test
    void jpaThatStartsInTheBackground() {
        try (TestApp app = TestApp.on(Db.H2)
                .with(Clinic.CLASSES)
                .with(Dog.class)
                .properties("spring.jpa.bootstrap=async")
                .start()) {
            assertFollowsWrites(app);
        }
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void virtualThreads() {
        try (TestApp app = TestApp.on(Db.POSTGRES)
                .with(Dog.class)
                .properties("spring.threads.virtual.enabled=true")
                .start()) {
            CompletableFuture<JsonNode> waiting =
                    CompletableFuture.supplyAsync(() -> app.json("/dogs/_changes?feed=longpoll"));
            app.context()
                    .getBean("applicationTaskExecutor", AsyncTaskExecutor.class)
                    .submitCompletable(() -> {
                        assertThat(Thread.currentThread().toString()).startsWith("VirtualThread");
                        assertFollowsWrites(app);
                    })
                    .join();
            assertThat(waiting.join().at("/results/0/id").asString()).isEqualTo("100");
        }
    }

    @Test
    void twoDataSourcesWithTheFeedInTheSecond() {
        Db.Instance first = Db.H2.create();
        Db.Instance second = Db.POSTGRES.create();
        try (TestApp app = TestApp.on(first)
                .with(Dog.class, TwoUnits.class)
                .properties("second.url=" + second.url())
                .start()) {
            try (EntityManager entities = app.context()
                    .getBean("secondUnit", EntityManagerFactory.class)
                    .createEntityManager()) {
                entities.getTransaction().begin();
                entities.persist(new Dog(1, "Rex"));
                entities.getTransaction().commit();
            }
            awaitFeed(app, "/dogs", "1", "{'id':1,'name':'Rex'}");

            // The same table name in the other database is none of our business.
            app.jdbc().execute("create table dog (id bigint); insert into dog values (2)");
            app.persist(new Clinic.Remark(1, "the first unit"));
            new JdbcTemplate(app.context().getBean("second", HikariDataSource.class)).update("delete from dog");
            eventually(() -> assertThat(rows(app, "/dogs")).isEqualTo(Map.of("1", TOMBSTONE)));
            assertThat(ourTables(first)).isEmpty();
        }
    }

    @Test
    void aReadReplicaThatLagsIsNeverAsked() {
        try (TestApp app =
                TestApp.on(Db.POSTGRES).with(Dog.class, WithReplica.class).start()) {
            assertFollowsWrites(app);
        }
    }

    @Test
    void aSecondLevelCacheIsNeitherReadNorFilled() {
        try (TestApp app = TestApp.on(Db.H2)
                .with(Breed.class)
                .properties(
                        "spring.jpa.properties.hibernate.cache.use_second_level_cache=true",
                        "spring.jpa.properties.hibernate.cache.region.factory_class=jcache",
                        "spring.jpa.properties.hibernate.javax.cache.missing_cache_strategy=create")
                .start()) {
            var cache = app.bean(EntityManagerFactory.class).getCache();
            app.jdbc().update("insert into breed (id, name) values (1, 'Pug')");
            awaitFeed(app, "/breeds", "1", "{'id':1,'name':'Pug'}");
            assertThat(cache.contains(Breed.class, 1L)).isFalse();

            app.tx(entities -> entities.find(Breed.class, 1L));
            app.jdbc().update("update breed set name = 'Collie'");
            awaitFeed(app, "/breeds", "1", "{'id':1,'name':'Collie'}");
            assertThat(app.inTx(entities -> entities.find(Breed.class, 1L)).name)
                    .as("the app's own, stale view")
                    .isEqualTo("Pug");
        }
    }

    @Test
    void enversBesideUs() {
        try (TestApp app = TestApp.on(Db.H2)
                .with(Contract.class)
                .properties("spring.jpa.properties.hibernate.integration.envers.enabled=true")
                .start()) {
            app.persist(new Contract());
            app.tx(entities -> entities.find(Contract.class, 1L).terms.add("net 30"));
            awaitFeed(app, "/contracts", "1", "{'id':1,'terms':['net 30']}");
            app.tx(entities -> entities.remove(entities.find(Contract.class, 1L)));
            awaitFeed(app, "/contracts", "1", TOMBSTONE);
            app.tx(entities -> assertThat(AuditReaderFactory.get(entities).getRevisions(Contract.class, 1L))
                    .hasSize(3));
        }
    }

    @Test
    void lombokDataWhoseHashCodeAndToStringNeverEnd() {
        try (TestApp app = TestApp.on(Db.H2).with(Author.class, Book.class).start()) {
            Author author = app.persist(new Author());
            for (long id : List.of(2L, 1L)) {
                Book book = new Book();
                book.setId(id);
                book.setAuthor(author);
                app.persist(book);
            }
            awaitFeed(app, "/books", "1", "{'author':1,'id':1}");
            awaitFeed(app, "/authors", "1", "{'books':[{'id':1},{'id':2}]}");
        }
    }

    static class WithReplica {
        @Bean
        DataSource dataSource(Environment settings) {
            var proxy = new LazyConnectionDataSourceProxy(
                    new DriverManagerDataSource(settings.getProperty("spring.datasource.url"), "postgres", ""));
            proxy.setReadOnlyDataSource(Db.POSTGRES.create().outside().getDataSource());
            return proxy;
        }
    }

    static class TwoUnits {
        @Bean
        @Primary
        DataSource first(Environment settings) {
            return DataSourceBuilder.create()
                    .url(settings.getProperty("spring.datasource.url"))
                    .username("sa")
                    .build();
        }

        @Bean
        DataSource second(Environment settings) {
            return DataSourceBuilder.create()
                    .url(settings.getProperty("second.url"))
                    .username("postgres")
                    .build();
        }

        @Bean
        @Primary
        LocalContainerEntityManagerFactoryBean firstUnit(DataSource first) {
            return unit(first, Clinic.Remark.class);
        }

        @Bean
        LocalContainerEntityManagerFactoryBean secondUnit(@Qualifier("second") DataSource second) {
            return unit(second, Dog.class);
        }

        private static LocalContainerEntityManagerFactoryBean unit(DataSource dataSource, Class<?> entity) {
            var unit = new LocalContainerEntityManagerFactoryBean();
            unit.setDataSource(dataSource);
            unit.setManagedTypes(PersistenceManagedTypes.of(entity.getName()));
            unit.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
            unit.setJpaPropertyMap(Map.of("hibernate.hbm2ddl.auto", "update"));
            return unit;
        }
    }

    @Entity(name = "Breed")
    @Cacheable
    @Syncable
    static class Breed {
        @Id
        public long id;

        public String name;
    }

    @Entity(name = "Contract")
    @Audited
    @Syncable
    static class Contract {
        @Id
        public long id = 1;

        @ElementCollection
        public Set<String> terms = new HashSet<>();
    }

    record AuthorView(List<BookView> books) {}

    record BookView(long id) {}

    @Data
    @Entity(name = "Author")
    @Syncable(document = AuthorView.class)
    static class Author {
        @Id
        private long id = 1;

        @OneToMany(mappedBy = "author")
        private List<Book> books = new ArrayList<>();
    }

    @Data
    @Entity(name = "Book")
    @Syncable
    static class Book {
        @Id
        private long id;

        @ManyToOne
        private Author author;
    }
}
