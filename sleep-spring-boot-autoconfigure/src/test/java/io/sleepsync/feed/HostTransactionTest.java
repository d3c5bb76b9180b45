package io.sleepsync.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.zaxxer.hikari.HikariDataSource;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.Mirror;
import io.sleepsync.testing.OnBothDatabases;
import io.sleepsync.testing.TestApp;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

/** The app's connections behave as they would without us, and still nothing is missed. */
class HostTransactionTest {

    private final Mirror client = new Mirror("/dogs");

    @OnBothDatabases
    void everyWayOfEndingATransactionIsSeen(Db db) throws SQLException {
        try (TestApp app = TestApp.on(db).with(Dog.class).start();
                Connection connection = app.bean(HikariDataSource.class).getConnection();
                Statement statement = connection.createStatement()) {
            client.sync(app);
            connection.setAutoCommit(false);
            statement.execute("insert into dog (id, age) values (1, 0)");
            Savepoint savepoint = connection.setSavepoint();
            statement.execute("insert into dog (id, age) values (2, 0)");
            connection.rollback(savepoint);
            statement.getConnection().commit();
            assertThat(client.sync(app)).containsExactly("1");

            statement.execute("insert into dog (id, age) values (3, 0)");
            connection.setAutoCommit(true);
            assertThat(client.sync(app)).containsExactly("3");

            connection.setAutoCommit(false);
            statement.execute("insert into dog (id, age) values (4, 0); commit");
            connection.rollback();
            assertThat(client.sync(app)).containsExactly("4");
        }
    }

    @Test
    void failedAndReadOnlyTransactionsEndAsPostgresEndsThem() throws SQLException {
        try (TestApp app = TestApp.on(Db.POSTGRES).with(Dog.class).start();
                Connection connection = app.bean(HikariDataSource.class).getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("alter table dog add unique (name) deferrable initially deferred");
            connection.setAutoCommit(false);
            statement.execute("insert into dog (id, name, age) values (1, 'same', 0), (2, 'same', 0)");
            assertThat(catchThrowableOfType(SQLException.class, connection::commit)
                            .getSQLState())
                    .isEqualTo("23505");

            statement.execute("insert into dog (id, age) values (3, 0)");
            assertThat(catchThrowableOfType(SQLException.class, () -> statement.execute("select 1 / 0"))
                            .getSQLState())
                    .isEqualTo("22012");
            connection.commit();

            statement.execute("set transaction read only; do $$ begin end $$");
            connection.commit();

            statement.execute("insert into dog (id, age) values (4, 0); set local search_path = pg_catalog");
            connection.commit();
            assertThat(client.sync(app)).containsExactly("4");
        }
    }
}
