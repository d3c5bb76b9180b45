package io.sleepsync.feed;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.sleepsync.Syncable;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.TestApp;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import java.io.Serializable;
import java.util.UUID;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The app's transaction ends as the app decides, whatever happens on our side. */
class HostHarmTest {

    @Embeddable
    public record LegacyId(long major, UUID minor) implements Serializable {}

    @Entity(name = "Legacy")
    @Syncable
    public static class Legacy {
        @EmbeddedId
        public LegacyId id;
    }

    private static HikariDataSource pool;
    private static TestApp app;

    @BeforeAll
    static void start() {
        Db.Instance database = Db.H2.create();
        database.outside().execute("create table legacy (major bigint, minor uuid)");
        pool = new HikariDataSource();
        pool.setJdbcUrl(database.url());
        pool.setUsername(database.user());
        app = TestApp.on(database)
                .with(Dog.class, Legacy.class, LegacyId.class)
                .bean(DataSource.class, new TransactionAwareDataSourceProxy(pool))
                .withoutWeb()
                .start();
    }

    @AfterAll
    static void stop() {
        app.close();
        pool.close();
    }

    @Test
    void readingAFeedDoesNotCommitTheCallersTransaction() {
        app.jdbc().update("insert into dog (id, age) values (1, 0)");
        new TransactionTemplate(app.bean(PlatformTransactionManager.class)).executeWithoutResult(status -> {
            app.jdbc().update("insert into dog (id, age) values (2, 0)");
            app.feed(Dog.class).read("0", 10);
            status.setRollbackOnly();
        });
        assertThat(app.jdbc().queryForList("select id from dog", Long.class)).containsExactly(1L);
    }

    @Test
    void anIdThatWeCannotWriteDownDoesNotFailTheSave() {
        Legacy row = new Legacy();
        row.id = new LegacyId(1, null);
        app.persist(row);
        assertThat(app.jdbc().queryForList("select major from legacy", Long.class))
                .containsExactly(1L);
    }
}
