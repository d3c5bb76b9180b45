package io.sleepsync.follow;

import static io.sleepsync.follow.Kennel.following;
import static io.sleepsync.follow.Kennel.kennel;
import static io.sleepsync.follow.Kennel.tables;
import static io.sleepsync.follow.Kennel.writeSomething;
import static io.sleepsync.follow.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.sleepsync.testing.Db;
import io.sleepsync.testing.TestApp;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Random;
import org.h2.tools.Server;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The follower is a JVM of its own, which gets no chance to clean up. */
class KilledReplicationIT {

    private static final String READY = "following";

    /** H2 must outlive the follower: a file that H2 had open in a kill can come back with rows locked for good. */
    private static Server h2;

    @BeforeAll
    static void startH2() throws SQLException {
        h2 = Server.createTcpServer("-tcpPort", "0", "-ifNotExists").start();
    }

    @AfterAll
    static void stopH2() {
        h2.stop();
    }

    @ParameterizedTest
    @EnumSource(Db.class)
    void endsEqualToTheSource(Db db) throws Exception {
        Db.Instance own = db.create();
        String served = own.url().replace("jdbc:h2:", "jdbc:h2:tcp://localhost:" + h2.getPort() + "/");
        Db.Instance copy = new Db.Instance(db, served, own.user());
        Random random = new Random(6);
        try (TestApp source = kennel(db).start()) {
            // Creates the tables, for the follower's first statement.
            kennel(copy).withoutWeb().start().close();
            for (int kill = 0; kill < 4; kill++) {
                String marker = "Before kill " + kill;
                source.persist(new Kennel.Dog(marker));
                Process follower = launch(copy, source, marker);
                try {
                    assertThat(follower.inputReader().lines().anyMatch(READY::equals))
                            .isTrue();
                    for (int step = 40 + random.nextInt(120); step > 0; step--) {
                        source.tx(entities -> writeSomething(entities, random));
                    }
                } finally {
                    follower.destroyForcibly().waitFor();
                }
            }

            source.tx(entities -> entities.persist(new Kennel.Dog("Last")));

            // This one waits for the dead instance's lease to run out.
            try (TestApp replica =
                    following(kennel(copy), source.url("")).withoutWeb().start()) {
                eventually(() -> assertThat(tables(replica)).isEqualTo(tables(source)));
            }
        }
    }

    private static Process launch(Db.Instance copy, TestApp source, String marker) throws IOException {
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Victim.class.getName(),
                        copy.kind().name(),
                        copy.url(),
                        copy.user(),
                        source.url(""),
                        marker)
                .redirectErrorStream(true)
                .start();
    }

    static final class Victim {

        private Victim() {}

        public static void main(String[] arguments) throws IOException {
            Db.Instance copy = new Db.Instance(Db.valueOf(arguments[0]), arguments[1], arguments[2]);
            copy.outside().update("update sleep_follower set lease_until = current_timestamp");
            try (TestApp app =
                    following(kennel(copy), arguments[3]).withoutWeb().start()) {
                // Only a follower that is at work is worth killing.
                eventually(() -> assertThat(app.jdbc().queryForList("select name from dog", String.class))
                        .contains(arguments[4]));
                System.out.println(READY);
                // Its input ends with the test's JVM, at the latest.
                System.in.readAllBytes();
            }
        }
    }
}
