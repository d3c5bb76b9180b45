package io.sleepsync.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.sleepsync.faults.Model.Kennel;
import io.sleepsync.faults.Model.OldDog;
import io.sleepsync.testing.Daemon;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.LogCapture;
import io.sleepsync.testing.TestApp;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The tightest set-up: PgBouncer in transaction mode, pools of 2, and SERIALIZABLE as the database's default. */
class PgBouncerIT {

    private static final String POOL_OF_TWO = "spring.datasource.hikari.maximum-pool-size=2";
    private static final String POOL_THAT_LOADS_AHEAD = "spring.datasource.hikari.maximum-pool-size=5";

    @ParameterizedTest(name = "triggers: {0}")
    @ValueSource(booleans = {false, true})
    void everyConsumerFollowsAndNoWriteFails(boolean triggers) throws Exception {
        Db.Instance database = serializable();
        database.outside().execute(Model.SCHEMA);
        int port = Daemon.freePort();
        try (Daemon bouncer = pgBouncer(address(database).getPort(), port);
                Consumers consumers = new Consumers()) {
            TestApp.Builder app = TestApp.on(through(port, database))
                    .with(FaultApp.class, Kennel.class, OldDog.class)
                    .properties(POOL_OF_TWO, "spring.jpa.hibernate.ddl-auto=none", "sleep.capture.triggers=" + triggers)
                    .properties(consumers.receiver.settings());
            try (TestApp a = app.start();
                    TestApp b = app.properties(POOL_THAT_LOADS_AHEAD).start()) {
                consumers.replicate(
                        a.url(""), TestApp.on(through(port, serializable())).properties(POOL_OF_TWO));
                consumers.readDogs(b.url(""));
                assertThat(a.jdbc().queryForObject("show transaction_isolation", String.class))
                        .isEqualTo("serializable");

                try (LogCapture log = new LogCapture()) {
                    writeInTurn(a, b);
                    assertThat(consumers.awaitEqualTo(database.outside())).isGreaterThan(1000);
                    assertThat(log.lines())
                            .noneMatch(line -> line.contains("try again") || line.contains("tries again"));
                }
                consumers.ledger.assertAllCommitted(database.outside());
                assertThat(bouncer.log()).doesNotContain("ERROR");
            }
        }
    }

    /** With one writer at a time, only our own transactions could make one of the app's fail. */
    private static void writeInTurn(TestApp a, TestApp b) throws InterruptedException {
        Random random = new Random(1);
        for (int stamp = 1; stamp <= 150; stamp++) {
            Write kind = Write.values()[1 + random.nextInt(Write.values().length - 1)];
            (stamp % 2 == 0 ? a : b).bean(FaultApp.class).write(kind, stamp, 1L + random.nextInt(1000));
        }
    }

    private static Db.Instance serializable() {
        Db.Instance database = Db.POSTGRES.create();
        String name = address(database).getPath().substring(1);
        database.outside().execute("alter database " + name + " set default_transaction_isolation = serializable");
        return database;
    }

    /** PgBouncer 1.18 does not carry named prepared statements from one transaction to the next. */
    private static Db.Instance through(int port, Db.Instance database) {
        String url = "jdbc:postgresql://127.0.0.1:" + port + address(database).getPath() + "?prepareThreshold=0";
        return new Db.Instance(Db.POSTGRES, url, database.user());
    }

    private static URI address(Db.Instance database) {
        return URI.create(database.url().substring("jdbc:".length()));
    }

    /** The reset after every transaction makes sure that nothing gets by on session state. */
    private static Daemon pgBouncer(int postgresPort, int port) throws IOException {
        Path directory = Daemon.directory("pgbouncer");
        Files.writeString(directory.resolve("pgbouncer.ini"), """
                [databases]
                * = host=127.0.0.1 port=%d user=postgres
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %d
                unix_socket_dir =
                auth_type = any
                pool_mode = transaction
                default_pool_size = 2
                server_round_robin = 1
                server_reset_query_always = 1
                ignore_startup_parameters = extra_float_digits
                """.formatted(postgresPort, port));
        ProcessBuilder command = new ProcessBuilder("pgbouncer", "pgbouncer.ini");
        if (System.getProperty("user.name").equals("root")) {
            // It does not run as root.
            command.command().add("--user=nobody");
        }
        return Daemon.start(command, directory, port);
    }
}
