package io.sleepsync.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sleepsync.testing.Db;
import io.sleepsync.testing.Mirror;
import io.sleepsync.testing.TestApp;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Commit order, read-your-writes and exact content, with two instances on one database. */
@ParameterizedClass
@EnumSource(Db.class)
class NeverSkipsTest {

    private static TestApp app;
    private static TestApp other;

    private final Mirror client = new Mirror("/dogs");

    @Parameter
    Db db;

    @BeforeParameterizedClassInvocation
    static void start(Db db) {
        TestApp.Builder builder = TestApp.on(db).with(Dog.class);
        app = builder.start();
        other = builder.start();
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        other.close();
        app.close();
    }

    @BeforeEach
    void catchUp() {
        client.sync(app);
    }

    @Test
    void aLateCommitArrivesOnTheNextRead() {
        for (TestApp second : List.of(app, other)) {
            long id = second == app ? 10 : 20;
            OpenTransaction a = new OpenTransaction(app, em -> em.persist(new Dog(id, "A"))).flushed();
            second.persist(new Dog(id + 1, "B"));
            assertThat(client.sync(app)).containsExactly("" + (id + 1));
            a.commit();
            assertThat(client.sync(second)).containsExactly("" + id);
        }
    }

    /** The lease, the liveness of an instance and a round's idle limit are 10 s each. */
    @Test
    void aCommitArrivesAfterEveryTimeOutHasPassed() {
        OpenTransaction a = new OpenTransaction(app, em -> em.persist(new Dog(30, "A"))).flushed();
        other.persist(new Dog(31, "B"));
        assertThat(client.sync(app)).containsExactly("31");
        app.feed(Dog.class).scan();
        await().during(Duration.ofSeconds(11))
                .atMost(Duration.ofSeconds(40))
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> client.sync(other).isEmpty());
        a.commit();
        assertThat(client.sync(other)).containsExactly("30");
    }

    @Test
    void rolledBackAndOpenTransactionsDelayNobody() {
        new OpenTransaction(app, em -> em.persist(new Dog(40, "gone")))
                .flushed()
                .rollBack();
        OpenTransaction idle = new OpenTransaction(app, em -> em.persist(new Dog(41, "idle"))).flushed();
        app.persist(new Dog(42, "seen"));
        assertThat(app.get("/dogs/_changes").headers().firstValue("Sleep-Behind"))
                .isEmpty();
        assertThat(client.sync(app)).containsExactly("42");
        idle.rollBack();
        assertThat(client.sync(app)).isEmpty();
    }

    @Test
    void concurrentUpdatesOfDifferentColumnsEndEqualToTheRow() {
        app.persist(new Dog(50, "old"));
        OpenTransaction rename = new OpenTransaction(app, em -> em.find(Dog.class, 50L).name = "new");
        OpenTransaction birthday = new OpenTransaction(other, em -> em.find(Dog.class, 50L).age = 7);
        rename.commit();
        client.sync(app);
        birthday.commit();
        client.sync(app);
        assertThat(client.documents().get("50").toString())
                .isEqualTo("{\"age\":7,\"id\":50,\"name\":\"new\",\"price\":null}");
    }

    @Test
    void everySaveIsThereOnTheNextRead() {
        for (long id = 1000; id < 2000; id++) {
            app.persist(new Dog(id, "Rex"));
            assertThat(client.sync(id % 2 == 0 ? app : other)).containsExactly("" + id);
        }
    }

    @Test
    void saveAndDeleteAlwaysLeaveATombstone() {
        for (long id = 3000; id < 3200; id++) {
            long key = id;
            app.persist(new Dog(key, "Rex"));
            app.tx(em -> em.remove(em.find(Dog.class, key)));
            assertThat(client.sync(app)).containsExactly("-" + id);
        }
    }

    @Test
    void writesThatChangeNothingGiveNoRow() {
        Dog dog = new Dog(60, "Rex");
        dog.price = new BigDecimal("1.0");
        app.persist(dog);
        client.sync(app);
        app.tx(em -> em.find(Dog.class, 60L).price = new BigDecimal("1.00"));
        app.tx(em -> {
            em.find(Dog.class, 60L).name = "Max";
            em.flush();
            em.find(Dog.class, 60L).name = "Rex";
        });
        app.tx(em -> em.merge(dog));
        app.jdbc().update("update dog set price = 1.000 where id = 60");
        assertThat(client.sync(app)).isEmpty();
    }

    @Test
    void largeTextAndLargeIdsArriveWhole() {
        String text = "🐕 é\"\n".repeat(230_000);
        long big = 1L << 53;
        app.persist(new Dog(big, text));
        app.persist(new Dog(big + 1, "next"));
        assertThat(client.sync(other)).containsExactly("9007199254740992", "9007199254740993");
        assertThat(client.documents()
                        .get("9007199254740992")
                        .get("name")
                        .asString()
                        .equals(text))
                .isTrue();
        assertThat(client.documents().get("9007199254740993").get("id").asLong())
                .isEqualTo(big + 1);
        app.tx(em -> em.remove(em.find(Dog.class, big)));
    }
}
