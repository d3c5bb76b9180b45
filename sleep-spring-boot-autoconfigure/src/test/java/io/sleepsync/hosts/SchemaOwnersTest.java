package io.sleepsync.hosts;

import static io.sleepsync.hosts.Checks.assertFollowsWrites;
import static io.sleepsync.hosts.Checks.awaitFeed;
import static io.sleepsync.hosts.Checks.ourTables;
import static io.sleepsync.hosts.Checks.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import db.callback.AppCallback;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.OnBothDatabases;
import io.sleepsync.testing.TestApp;
import io.sleepsync.testing.TestApp.Feature;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import javax.sql.DataSource;
import liquibase.exception.LiquibaseException;
import liquibase.integration.spring.SpringLiquibase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;

/** The ways in which an app gets its tables and first rows. */
class SchemaOwnersTest {

    private static final String SEED = "{'id':1,'name':'Seed'}";

    @OnBothDatabases
    void theAppsFlywayOnAnEmptyDatabaseAndAtItsNextMigration(Db db) {
        AppCallback.CALLERS.clear();
        TestApp.Builder builder = withFlyway(db.create());
        try (TestApp app = builder.start()) {
            assertFollowsWrites(app);
        }
        try (TestApp app = builder.properties("spring.flyway.locations=hosts/flyway,hosts/flyway-later")
                .start()) {
            awaitFeed(app, "/dogs", "2", "{'id':2,'name':'Later'}");
            assertThat(app.jdbc()
                            .queryForList(
                                    "select \"script\" from \"flyway_schema_history\" where \"type\" = 'SQL'",
                                    String.class))
                    .containsExactlyInAnyOrder("V1__dogs.sql", "V2__another_dog.sql");
        }
        assertThat(AppCallback.CALLERS).containsOnly("flyway_schema_history");
    }

    @Test
    void theAppsFlywayOnADatabaseThatItFilledBeforeItHadFeeds() {
        TestApp.Builder builder = withFlyway(Db.POSTGRES.create());
        try (TestApp app = builder.properties("sleep.enabled=false").start()) {
            app.persist(new Dog(1, "Seed"));
        }
        try (TestApp app = builder.properties("sleep.enabled=true").start()) {
            awaitFeed(app, "/dogs", "1", SEED);
            assertFollowsWrites(app);
        }
    }

    @Test
    void liquibase() {
        try (TestApp app = TestApp.on(Db.H2)
                .with(Dog.class)
                .features(Feature.LIQUIBASE)
                .properties(
                        "spring.liquibase.change-log=classpath:hosts/liquibase.sql",
                        "spring.liquibase.analytics-enabled=false",
                        "spring.jpa.hibernate.ddl-auto=validate")
                .start()) {
            awaitFeed(app, "/dogs", "1", SEED);
            assertFollowsWrites(app);
        }
    }

    @ParameterizedTest(name = "{0}, triggers {1}")
    @CsvSource({"H2, false", "POSTGRES, true"})
    void liquibaseInTheBackground(Db db, boolean triggers) throws LiquibaseException {
        try (TestApp app = TestApp.on(db)
                .with(Dog.class, LateLiquibase.class)
                .properties("spring.jpa.hibernate.ddl-auto=none", "sleep.capture.triggers=" + triggers)
                .start()) {
            assertThat(app.get("/dogs/_changes").headers().firstValue("Sleep-Behind"))
                    .contains("true");

            app.bean(LateLiquibase.class).migrate();
            awaitFeed(app, "/dogs", "1", SEED);
            assertFollowsWrites(app);
            if (triggers) {
                app.database().outside().update("insert into dog values (2, 'Outside')");
                awaitFeed(app, "/dogs", "2", "{'id':2,'name':'Outside'}");
            }
        }
    }

    @Test
    void dataSqlAfterHibernatesCreateDrop() {
        TestApp.Builder builder = TestApp.on(Db.H2)
                .with(Dog.class)
                .properties(
                        "spring.jpa.hibernate.ddl-auto=create-drop",
                        "spring.jpa.defer-datasource-initialization=true",
                        "spring.sql.init.data-locations=classpath:hosts/data.sql");
        try (TestApp app = builder.start()) {
            awaitFeed(app, "/dogs", "1", SEED);
            app.persist(new Dog(2, "Dropped"));
            awaitFeed(app, "/dogs", "2", "{'id':2,'name':'Dropped'}");
        }
        try (TestApp app = builder.start()) {
            awaitFeed(app, "/dogs", "2", Checks.TOMBSTONE);
            awaitFeed(app, "/dogs", "1", SEED);
        }
    }

    @OnBothDatabases
    void theAppsTablesAndOursInSchemasOfTheirOwn(Db db) {
        Db.Instance database = db.create();
        database.outside().execute("create schema kennel");
        try (TestApp app = TestApp.on(database)
                .with(Dog.class)
                .properties(
                        "spring.jpa.properties.hibernate.default_schema=kennel",
                        "sleep.schema.name=Feeds",
                        "sleep.capture.triggers=true")
                .start()) {
            app.persist(new Dog(1, "Seed"));
            awaitFeed(app, "/dogs", "1", SEED);
            database.outside().update("delete from kennel.dog");
            awaitFeed(app, "/dogs", "1", Checks.TOMBSTONE);
            assertThat(app.jdbc().queryForList("select name from feeds.sleep_feed", String.class))
                    .containsExactly("Dog");
        }
    }

    @Test
    void noDdlRights() throws IOException {
        Db.Instance database = Db.POSTGRES.create();
        JdbcTemplate dba = database.outside();
        dba.execute("""
                create table dog (id bigint primary key, name varchar(255));
                create role restricted login;
                revoke create on schema public from public;
                grant select, insert, update, delete on dog to restricted""");
        TestApp.Builder builder = TestApp.on(database)
                .with(Dog.class)
                .properties("spring.datasource.username=restricted", "spring.jpa.hibernate.ddl-auto=validate");
        String script = "io/sleepsync/store/postgresql/V1__sleep.sql";
        assertThat(refusal(builder)).contains(script, "sleep.schema.migrate=false");
        assertThat(refusal(builder.properties("sleep.schema.migrate=false"))).contains(script, "grant");

        dba.execute(new ClassPathResource(script).getContentAsString(StandardCharsets.UTF_8));
        ourTables(database)
                .forEach(table -> dba.execute("grant select, insert, update, delete on " + table + " to restricted"));
        try (TestApp app = builder.start()) {
            assertFollowsWrites(app);
        }
    }

    private static TestApp.Builder withFlyway(Db.Instance database) {
        return TestApp.on(database)
                .with(Dog.class)
                .features(Feature.FLYWAY)
                .properties("spring.flyway.locations=hosts/flyway", "spring.jpa.hibernate.ddl-auto=validate");
    }

    /** Lets the app start before it has its tables, as JHipster's does. */
    static class LateLiquibase extends SpringLiquibase {
        LateLiquibase(DataSource dataSource) {
            setDataSource(dataSource);
            setChangeLog("classpath:hosts/liquibase.sql");
            setAnalyticsEnabled(false);
        }

        @Override
        public void afterPropertiesSet() {}

        void migrate() throws LiquibaseException {
            super.afterPropertiesSet();
        }
    }
}
