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
import io.sleepsync.testing.Db;
import io.sleepsync.testing.OnBothDatabases;
import io.sleepsync.testing.TestApp;
import java.util.List;
import java.util.Random;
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
    void aRingComesToRest() {
        TestApp.Builder first = kennel(Db.H2);
        int port;
        try (TestApp app = first.start()) {
            port = app.port();
        }
        String[] fromFirst = {
            "sleep.replications.dogs.source=http://127.0.0.1:" + port + "/dogs",
            "sleep.replications.dogs.target=Dog",
            "sleep.replications.dogs.keep-newer=true"
        };
        try (TestApp b = kennel(Db.H2).properties(fromFirst).start();
                TestApp a = following(first, b.url(""))
                        .properties("server.port=" + port, "sleep.replications.dogs.keep-newer=true")
                        .start()) {
            b.bean(Followers.class).resume("dogs");
            long id = a.persist(new Dog("Rex")).id;
            eventually(() -> assertThat(tables(b)).isEqualTo(tables(a)));

            for (int i = 1; i <= 20; i++) {
                String name = "Rex " + i;
                b.tx(entities -> entities.find(Dog.class, id).name = name);
            }

            SleepClient<Dog> client = SleepClient.builder(a.url("/dogs")).build(Dog.class);
            eventually(() ->
                    assertThat(client.read("0").changes().get(0).doc().name).isEqualTo("Rex 20"));
            List<String> heads = List.of(head(a), head(b));
            steadily(() -> assertThat(List.of(head(a), head(b))).isEqualTo(heads));
            assertThat(tables(b)).isEqualTo(tables(a));
        }
    }

    private static String head(TestApp app) {
        return app.feed(Dog.class).read("0", 10).lastSeq();
    }
}
