package io.sleepsync.follow;

import static io.sleepsync.follow.Kennel.following;
import static io.sleepsync.follow.Kennel.kennel;
import static io.sleepsync.follow.Kennel.tables;
import static io.sleepsync.follow.Kennel.writeSomething;
import static io.sleepsync.follow.Patience.eventually;
import static io.sleepsync.follow.Patience.steadily;
import static org.assertj.core.api.Assertions.assertThat;

import io.sleepsync.SleepClient;
import io.sleepsync.follow.Kennel.Dog;
import io.sleepsync.testing.Daemon;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.OnBothDatabases;
import io.sleepsync.testing.TestApp;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AppToAppTest {

    /** Each kill ends the follower's term, as a takeover does, and rolls back whatever it was writing. */
    @OnBothDatabases
    void endsEqualToTheSourceAfterDowntimeKillsAndAReset(Db db) {
        Random random = new Random(6);
        try (TestApp source = kennel(db).start()) {
            TestApp.Builder follower = following(kennel(db), source.url("")).withoutWeb();
            try (TestApp replica = follower.start()) {
                for (int step = 0; step < 100; step++) {
                    source.tx(entities -> writeSomething(entities, random));
                    if (random.nextInt(8) == 0) {
                        replica.bean(Followers.class).resume(random.nextBoolean() ? "dogs" : "owners");
                    }
                }
            }
            for (int step = 0; step < 50; step++) {
                source.tx(entities -> writeSomething(entities, random));
            }
            try (TestApp replica = follower.start()) {
                eventually(() -> assertThat(tables(replica)).isEqualTo(tables(source)));
                assertThat(tables(source)).allSatisfy(rows -> assertThat(rows).isNotEmpty());

                replica.jdbc().update("insert into dog (id, version, modified) values (9999, 0, current_timestamp)");
                source.feed(Dog.class).reset();
                eventually(() -> assertThat(tables(replica)).isEqualTo(tables(source)));
            }
        }
    }

    @Test
    void aRingComesToRest() throws Exception {
        String keepNewer = "sleep.replications.dogs.keep-newer=true";
        int port = Daemon.freePort();
        try (TestApp b = following(kennel(Db.H2), "http://127.0.0.1:" + port)
                        .properties(keepNewer)
                        .start();
                TestApp a = following(kennel(Db.H2), b.url(""))
                        .properties("server.port=" + port, keepNewer)
                        .start()) {
            List.of("dogs", "owners").forEach(b.bean(Followers.class)::resume);
            a.persist(new Kennel.Owner());
            long id = a.persist(new Dog("Rex")).id;
            eventually(() -> assertThat(tables(b)).isEqualTo(tables(a)));

            for (int i = 1; i <= 20; i++) {
                String name = "Rex " + i;
                b.tx(entities -> entities.find(Dog.class, id).name = name);
            }

            SleepClient<Dog> client = SleepClient.builder(a.url("/dogs")).build(Dog.class);
            eventually(() ->
                    assertThat(client.read("0").changes().get(0).doc().name).isEqualTo("Rex 20"));
            List<String> heads = heads(a, b);
            steadily(() -> assertThat(heads(a, b)).isEqualTo(heads));
            assertThat(tables(b)).isEqualTo(tables(a));
        }
    }

    private static List<String> heads(TestApp... apps) {
        return Stream.of(apps)
                .flatMap(app -> Stream.of(app.feed(Dog.class), app.feed(Kennel.Owner.class)))
                .map(feed -> feed.read("0", 10).lastSeq())
                .toList();
    }
}
