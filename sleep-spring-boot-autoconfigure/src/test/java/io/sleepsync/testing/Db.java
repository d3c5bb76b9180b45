package io.sleepsync.testing;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The real databases that the suite runs on. */
public enum Db {
    H2,
    POSTGRES;

    private static final AtomicInteger CREATED = new AtomicInteger();

    /** An empty database of its own. */
    public Instance create() {
        String name = "test" + CREATED.incrementAndGet();
        if (this == H2) {
            return new Instance(this, "jdbc:h2:mem:" + name + ";DB_CLOSE_DELAY=-1;LOCK_TIMEOUT=10000", "sa");
        }
        new JdbcTemplate(Server.POSTGRES.getPostgresDatabase()).execute("create database " + name);
        return new Instance(this, "jdbc:postgresql://127.0.0.1:" + Server.POSTGRES.getPort() + "/" + name, "postgres");
    }

    /** One database, which several apps may share. */
    public record Instance(Db kind, String url, String user) {

        /** Reaches the database past any app, as another program would. */
        public JdbcTemplate outside() {
            return new JdbcTemplate(new DriverManagerDataSource(url, user, ""));
        }
    }

    /** Started on first use, and stopped with the JVM. */
    private static final class Server {

        static final EmbeddedPostgres POSTGRES = start();

        private static EmbeddedPostgres start() {
            try {
                return EmbeddedPostgres.builder()
                        .setLocaleConfig("encoding", "UTF8")
                        .setLocaleConfig("locale", "C")
                        .start();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
