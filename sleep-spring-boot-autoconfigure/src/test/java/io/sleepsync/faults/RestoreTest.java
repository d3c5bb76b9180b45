package io.sleepsync.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.sleepsync.ChangeFeed;
import io.sleepsync.faults.Model.Kennel;
import io.sleepsync.faults.Model.OldDog;
import io.sleepsync.testing.Daemon;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.TestApp;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;

/** Back up, write on, restore, reset. */
class RestoreTest {

    /** As in docs/operations.md. */
    static class Restore {
        @Bean
        @ConditionalOnBooleanProperty("app.restored")
        SmartInitializingSingleton resetFeeds(ChangeFeed<OldDog> dogs) {
            return dogs::reset;
        }
    }

    @Test
    void replicaAndSubscriberLoseWhatTheDatabaseLost() throws Exception {
        Db.Instance live = Db.POSTGRES.create();
        live.outside().execute(Model.SCHEMA);
        int port = Daemon.freePort();
        try (Consumers consumers = new Consumers()) {
            try (TestApp app = app(live, port, consumers).start()) {
                consumers.replicate(app.url(""), TestApp.on(Db.POSTGRES));
                app.jdbc().update("insert into dog (id, stamp) values (1, 1), (2, 1), (3, 1)");
                assertThat(consumers.awaitEqualTo(live.outside())).isEqualTo(3);
            }
            Db.Instance backup = copyOf(live);

            long lostCursor;
            try (TestApp app = app(live, port, consumers).start()) {
                app.jdbc().update("update dog set stamp = 2 where id = 1");
                app.jdbc().update("delete from dog where id = 2");
                app.jdbc().update("insert into dog (id, stamp) values (4, 2), (5, 2)");
                assertThat(consumers.awaitEqualTo(live.outside())).isEqualTo(4);
                lostCursor = app.json("/dogs/_changes").get("last_seq").asLong();
            }

            try (TestApp app =
                    app(backup, port, consumers).properties("app.restored=true").start()) {
                assertThat(consumers.awaitEqualTo(backup.outside())).isEqualTo(3);
                // More than were lost, so that the old cursor would be valid again.
                app.jdbc().update("insert into dog (id, stamp) select generate_series(5, 14), 3");
                assertThat(consumers.awaitEqualTo(backup.outside())).isEqualTo(13);
                assertThat(app.get("/dogs/_changes?since=" + lostCursor).statusCode())
                        .isEqualTo(410);
                assertThat(consumers.receiver.resyncs()).isEqualTo(1);
            }
        }
    }

    private static TestApp.Builder app(Db.Instance database, int port, Consumers consumers) {
        return TestApp.on(database)
                .with(Restore.class, Kennel.class, OldDog.class)
                .properties("server.port=" + port, "spring.jpa.hibernate.ddl-auto=none")
                .properties(consumers.receiver.settings());
    }

    private static Db.Instance copyOf(Db.Instance database) {
        String name = database.url().substring(database.url().lastIndexOf('/') + 1);
        JdbcTemplate elsewhere = Db.POSTGRES.create().outside();
        elsewhere.execute("create database " + name + "_backup template " + name);
        return new Db.Instance(Db.POSTGRES, database.url() + "_backup", database.user());
    }
}
