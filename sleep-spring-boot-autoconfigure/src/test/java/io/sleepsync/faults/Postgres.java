package io.sleepsync.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import io.sleepsync.testing.Daemon;
import io.sleepsync.testing.Db;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.util.FileSystemUtils;

/** A PostgreSQL server of this test's own, which keeps what it has committed through a crash. */
final class Postgres implements AutoCloseable {

    private final Path data = Files.createTempDirectory("sleep-faults");
    private final int port = Daemon.freePort();
    private EmbeddedPostgres server;

    Postgres() throws IOException {
        start();
        assertThat(admin().queryForObject("show fsync", String.class)).isEqualTo("on");
        assertThat(admin().queryForObject("show synchronous_commit", String.class))
                .isEqualTo("on");
    }

    Db.Instance create(String name) {
        admin().execute("create database " + name);
        return new Db.Instance(Db.POSTGRES, "jdbc:postgresql://127.0.0.1:" + port + "/" + name, "postgres");
    }

    /** After a crash, the server recovers from its write-ahead log. */
    void restart(boolean crash) throws IOException, InterruptedException {
        Path pidFile = data.resolve("postmaster.pid");
        Daemon.signal(Long.parseLong(Files.readAllLines(pidFile).get(0)), crash ? "QUIT" : "INT");
        await().atMost(Duration.ofMinutes(1)).until(() -> Files.notExists(pidFile));
        // Closing frees the directory, and would complain that the server has stopped already.
        ((Logger) LoggerFactory.getLogger(EmbeddedPostgres.class)).setLevel(Level.OFF);
        server.close();
        start();
    }

    private void start() throws IOException {
        server = EmbeddedPostgres.builder()
                .setDataDirectory(data)
                .setCleanDataDirectory(false)
                .setPort(port)
                .setPGStartupWait(Duration.ofMinutes(2))
                .setLocaleConfig("encoding", "UTF8")
                .setLocaleConfig("locale", "C")
                .setServerConfig("fsync", "on")
                .setServerConfig("synchronous_commit", "on")
                // Keep the writers' deadlocks and the recovery from a crash short.
                .setServerConfig("deadlock_timeout", "100ms")
                .setServerConfig("max_wal_size", "64MB")
                .start();
    }

    private JdbcTemplate admin() {
        return new JdbcTemplate(server.getPostgresDatabase());
    }

    @Override
    public void close() throws IOException {
        server.close();
        FileSystemUtils.deleteRecursively(data);
    }
}
