package io.sleepsync.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.sleepsync.Change;
import io.sleepsync.ChangePage;
import io.sleepsync.store.SetupException;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.Mirror;
import io.sleepsync.testing.OnBothDatabases;
import io.sleepsync.testing.TestApp;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;

/** Writes that the app does not make: other programs', and those of the time before it ran. */
class ScanTest {

    private final Mirror client = new Mirror("/dogs");

    private static TestApp.Builder mapped(Db.Instance database, Function<Dog, Object> mapping) {
        return TestApp.on(database).with(Dog.class).bean(RacesTest.Mapper.class, new RacesTest.Mapper(mapping));
    }

    @OnBothDatabases
    void theStartUpAndPeriodicScansFindOtherProgramsWrites(Db db) {
        Db.Instance database = db.create();
        try (TestApp app = TestApp.on(database).with(Dog.class).start()) {
            app.tx(em -> List.of(1, 2, 3).forEach(id -> em.persist(new Dog(id, "Rex"))));
            client.sync(app);
        }
        database.outside().execute("delete from dog where id = 1; update dog set age = 1 where id = 2");
        try (TestApp app = TestApp.on(database)
                .with(Dog.class)
                .properties("sleep.scan.interval=100ms")
                .start()) {
            assertThat(client.sync(app)).containsExactlyInAnyOrder("-1", "2");
            database.outside().execute("delete from dog where id = 2; insert into dog (id, age) values (4, 0)");
            List<String> seen = new ArrayList<>();
            await().atMost(Duration.ofSeconds(40)).until(() -> seen.addAll(client.sync(app)) && seen.size() >= 2);
            assertThat(seen).containsExactlyInAnyOrder("-2", "4");
        }
    }

    @OnBothDatabases
    void aNewShapeSendsOnlyTheDocumentsThatDiffer(Db db) {
        Db.Instance database = db.create();
        try (TestApp app = mapped(database, dog -> Map.of("name", dog.name)).start()) {
            app.tx(em -> List.of(1, 2, 3).forEach(id -> em.persist(new Dog(id, "Rex"))));
            client.sync(app);
        }
        Function<Dog, Object> changed = dog ->
                dog.id == 1 ? Map.of("name", dog.name, "age", 0) : dog.id == 2 ? Map.of() : Map.of("name", dog.name);
        try (TestApp app = mapped(database, changed).start()) {
            assertThat(client.sync(app)).containsExactly("1", "2");
            assertThat(client.documents().values())
                    .map(Object::toString)
                    .containsExactly("{\"age\":0,\"name\":\"Rex\"}", "{}", "{\"name\":\"Rex\"}");
        }
    }

    @OnBothDatabases
    void aBackfillBlocksNoWriterAndResumesAfterARestart(Db db) {
        Db.Instance database = db.create();
        JdbcTemplate outside = database.outside();
        TestApp.on(database)
                .with(Dog.class)
                .properties("sleep.enabled=false")
                .withoutWeb()
                .start()
                .close();
        outside.execute("insert into dog (id, age) select x, 0 from "
                + (db == Db.H2 ? "system_range(1, 20000)" : "generate_series(1, 20000) x"));
        Gate gate = new Gate();
        gate.arm();
        try (TestApp app = mapped(database, dog -> {
                    gate.pass();
                    return dog;
                })
                .start()) {
            gate.awaitArrival();
            app.tx(em -> em.find(Dog.class, 1L).age = 5);
            assertThat(app.get("/dogs/_changes").headers().firstValue("Sleep-Behind"))
                    .hasValue("true");
        }
        String stoppedAt = outside.queryForObject("select resume_at from sleep_scan", String.class);
        assertThat(Integer.parseInt(stoppedAt)).isBetween(1, 19_999);
        gate.open();
        try (TestApp app = mapped(database, dog -> dog).start()) {
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> !app.feed(Dog.class).read("0", 0).behind());
            assertThat(client.sync(app)).hasSize(20_000);
            assertThat(client.documents().get("1").get("age").asInt()).isEqualTo(5);
        }
    }

    @OnBothDatabases
    void touchScanAndReadWorkFromJava(Db db) {
        AtomicInteger outsideState = new AtomicInteger();
        try (TestApp app = mapped(db.create(), dog -> Map.of("name", dog.name, "age", outsideState.get()))
                .start()) {
            app.tx(em -> List.of(1, 2, 3).forEach(id -> em.persist(new Dog(id, "Rex"))));
            ChangePage<Dog> first = app.feed(Dog.class).read("0", 2);
            assertThat(first.changes()).extracting(change -> change.doc().name).containsExactly("Rex", "Rex");
            assertThat(first.pending()).isEqualTo(1);
            String end = app.feed(Dog.class).read(first.lastSeq(), 2).lastSeq();
            outsideState.set(9);
            app.feed(Dog.class).touch(1);
            app.tx(em -> app.feed(Dog.class).touch("2"));
            assertThat(app.feed(Dog.class).read(end, 9).changes())
                    .extracting(Change::id)
                    .containsExactly("1", "2");
            app.feed(Dog.class).scan();
            assertThat(app.feed(Dog.class).read(end, 9).changes())
                    .extracting(change -> change.doc().age)
                    .containsExactly(9, 9, 9);
            assertThatThrownBy(() -> app.feed(Dog.class).touch("x")).hasMessageContaining("no id of Dog");
        }
    }

    @OnBothDatabases
    void triggersSeeOtherProgramsAndGoWhenSwitchedOff(Db db) {
        Db.Instance database = db.create();
        String triggers = "select count(*) from information_schema.triggers";
        try (TestApp app = TestApp.on(database)
                .with(Dog.class)
                .properties("sleep.capture.triggers=true")
                .start()) {
            client.sync(app);
            database.outside().execute("insert into dog (id, age) values (1, 0), (2, 0)");
            assertThat(client.sync(app)).containsExactlyInAnyOrder("1", "2");
            database.outside().execute("update dog set id = 3 where id = 1");
            assertThat(client.sync(app)).containsExactlyInAnyOrder("-1", "3");
            assertThat(database.outside().queryForObject(triggers, Long.class)).isPositive();
        }
        TestApp.on(database).with(Dog.class).withoutWeb().start().close();
        assertThat(database.outside().queryForObject(triggers, Long.class)).isZero();
    }

    @Test
    void rowLevelSecurityThatHidesRowsFromThePublisherStopsStartUp() {
        Db.Instance database = Db.POSTGRES.create();
        TestApp.on(database).with(Dog.class).withoutWeb().start().close();
        database.outside()
                .execute(
                        "create role under_policy login; grant all on all tables in schema public to under_policy; alter table dog enable row level security");
        TestApp.Builder builder = TestApp.on(database)
                .with(Dog.class)
                .withoutWeb()
                .properties("spring.datasource.username=under_policy", "spring.jpa.hibernate.ddl-auto=none");
        assertThatThrownBy(builder::start)
                .hasStackTraceContaining("The feed of Dog cannot follow the row-level security of table dog");
    }

    @Test
    void aRoleThatMayNotCreateTriggersIsToldSo() {
        Db.Instance database = Db.POSTGRES.create();
        TestApp.on(database).with(Dog.class).withoutWeb().start().close();
        database.outside()
                .execute(
                        "create role no_triggers login; grant select, insert, update, delete on all tables in schema public to no_triggers");
        TestApp.Builder builder = TestApp.on(database)
                .with(Dog.class)
                .withoutWeb()
                .properties(
                        "spring.datasource.username=no_triggers",
                        "spring.jpa.hibernate.ddl-auto=none",
                        "sleep.capture.triggers=true");
        assertThatThrownBy(builder::start)
                .hasStackTraceContaining(SetupException.class.getName())
                .hasStackTraceContaining("lacks the right to have triggers created on table dog")
                .hasStackTraceContaining("set sleep.capture.triggers=false");
    }
}
