package io.sleepsync.hosts;

import static io.sleepsync.hosts.Checks.TOMBSTONE;
import static io.sleepsync.hosts.Checks.awaitFeed;
import static io.sleepsync.hosts.Checks.eventually;
import static io.sleepsync.hosts.Checks.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.sleepsync.hosts.Clinic.Owner;
import io.sleepsync.hosts.Clinic.Pet;
import io.sleepsync.hosts.Clinic.Remark;
import io.sleepsync.hosts.Clinic.Vet;
import io.sleepsync.hosts.Clinic.Visit;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.LogCapture;
import io.sleepsync.testing.TestApp;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** The periodic scan is an hour away, so whatever arrives here was noticed. Each test has ids of its own. */
@ParameterizedClass(name = "{0}, triggers {1}")
@CsvSource({"H2, false", "H2, true", "POSTGRES, false", "POSTGRES, true"})
class DocumentsTest {

    private static TestApp app;

    @Parameter(0)
    Db db;

    @Parameter(1)
    boolean triggers;

    @BeforeParameterizedClassInvocation
    static void start(Db db, boolean triggers) {
        app = TestApp.on(db)
                .with(Clinic.CLASSES)
                .properties("sleep.capture.triggers=" + triggers, "spring.datasource.hikari.maximum-pool-size=2")
                .start();
        // The backfill would cover for a change that capture misses.
        for (Class<?> type : List.of(Owner.class, Pet.class, Vet.class)) {
            eventually(() -> assertThat(app.feed(type).read("0", 0).behind()).isFalse());
        }
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        app.close();
    }

    @Test
    void aRecordShowsOnlyItsComponentsAndFollowsWhatItNests() {
        Owner ann = app.persist(new Owner(10, "Ann"));
        Pet rex = app.persist(new Pet(10, "Rex", ann));
        awaitFeed(app, "/pets", "10", "{'name':'Rex','owner':{'id':10,'name':'Ann'},'vet':null,'visits':[]}");

        app.tx(entities -> entities.find(Owner.class, 10L).name = "Anna");
        awaitFeed(app, "/pets", "10", "{'name':'Rex','owner':{'id':10,'name':'Anna'},'vet':null,'visits':[]}");

        app.persist(new Visit(11, "flu", rex));
        app.persist(new Visit(10, "cut", rex));
        awaitFeed(
                app,
                "/pets",
                "10",
                "{'name':'Rex','owner':{'id':10,'name':'Anna'},'vet':null,'visits':[{'reason':'cut'},{'reason':'flu'}]}");
    }

    @Test
    void aChildThatIsAddedChangedMovedOrDeletedRepublishesItsOldAndNewParent() {
        Owner ann = app.persist(new Owner(20, "Ann"));
        app.persist(new Owner(21, "Bob"));
        awaitPets(20, "", "");

        app.persist(new Pet(20, "Rex", ann));
        awaitPets(20, "'Rex[]'", "");

        app.tx(entities -> entities.find(Pet.class, 20L).name = "Max");
        awaitPets(20, "'Max[]'", "");

        app.tx(entities -> entities.find(Pet.class, 20L).owner = entities.getReference(Owner.class, 21L));
        awaitPets(20, "", "'Max[]'");

        app.tx(entities -> entities.merge(new Pet(20, "Max", ann)));
        awaitPets(20, "'Max[]'", "");

        app.tx(entities -> entities.remove(entities.getReference(Pet.class, 20L)));
        awaitPets(20, "", "");
    }

    @Test
    void soDoesAGrandchild() {
        Pet rex = app.persist(new Pet(30, "Rex", app.persist(new Owner(30, "Ann"))));
        app.persist(new Pet(31, "Tom", app.persist(new Owner(31, "Bob"))));
        awaitPets(30, "'Rex[]'", "'Tom[]'");

        app.persist(new Visit(30, "flu", rex));
        awaitPets(30, "'Rex[flu]'", "'Tom[]'");

        app.tx(entities -> entities.find(Visit.class, 30L).reason = "cut");
        awaitPets(30, "'Rex[cut]'", "'Tom[]'");

        app.tx(entities -> entities.find(Visit.class, 30L).pet = entities.getReference(Pet.class, 31L));
        awaitPets(30, "'Rex[]'", "'Tom[cut]'");

        app.tx(entities -> entities.remove(entities.find(Visit.class, 30L)));
        awaitPets(30, "'Rex[]'", "'Tom[]'");
    }

    @Test
    void soDoesPlainSqlOnAChild() {
        // With triggers even another program is noticed.
        JdbcTemplate sql = triggers ? app.database().outside() : app.jdbc();
        app.persist(new Owner(40, "Ann"));
        app.persist(new Owner(41, "Bob"));
        awaitPets(40, "", "");

        sql.update("insert into pet (id, name, owner_id) values (40, 'Rex', 40)");
        awaitPets(40, "'Rex[]'", "");

        sql.update("insert into visit (id, reason, pet_id) values (40, 'flu', 40)");
        awaitPets(40, "'Rex[flu]'", "");

        sql.update("update pet set owner_id = 41 where id = 40");
        awaitPets(40, "", "'Rex[flu]'");

        app.tx(entities -> {
            entities.createQuery("delete from Visit where id = 40").executeUpdate();
            entities.createQuery("delete from Pet where id = 40").executeUpdate();
        });
        awaitPets(40, "", "");
    }

    @Test
    void aMapperCallsARepositoryInAReadOnlyTransactionWithoutASecondConnection() throws SQLException {
        app.persist(new Remark(50, "Cid"));
        try (Connection oneOfTwo = app.bean(DataSource.class).getConnection()) {
            app.persist(new Owner(50, "Cid"));
            awaitFeed(app, "/owners", "50", "{'name':'Cid','pets':[],'remarks':1}");
        }
        assertThat(app.bean(Clinic.class).readOnly).containsOnly(true);

        app.persist(new Remark(51, "Cid"));
        app.feed(Owner.class).touch(50L);
        awaitFeed(app, "/owners", "50", "{'name':'Cid','pets':[],'remarks':2}");
    }

    @Test
    void whatAMapperWritesIsNotKept() {
        app.tx(entities -> {
            entities.persist(new Owner(60, "writer"));
            entities.persist(new Owner(61, "Dan"));
        });
        awaitFeed(app, "/owners", "61", "{'name':'Dan','pets':[],'remarks':0}");
        assertThat(app.jdbc().queryForList("select id from remark where about = 'writer'"))
                .isEmpty();
        app.tx(entities -> entities.remove(entities.find(Owner.class, 60L)));
    }

    @Test
    void nullFromAMapperTakesTheRowOutOfTheFeed() {
        app.persist(new Owner(70, "hidden"));
        app.persist(new Owner(71, "Eve"));
        awaitFeed(app, "/owners", "71", "{'name':'Eve','pets':[],'remarks':0}");

        app.tx(entities -> entities.find(Owner.class, 71L).name = "hidden");
        awaitFeed(app, "/owners", "71", TOMBSTONE);

        app.tx(entities -> entities.remove(entities.find(Owner.class, 70L)));
        app.tx(entities -> entities.find(Owner.class, 71L).name = "Eva");
        awaitFeed(app, "/owners", "71", "{'name':'Eva','pets':[],'remarks':0}");
        assertThat(rows(app, "/owners")).doesNotContainKey("70");
    }

    @Test
    void anUndeclaredAssociationWorksFollowsByScanAndIsNamedOnce() {
        try (LogCapture log = new LogCapture()) {
            Pet rex = new Pet(80, "Rex", null);
            rex.vet = new Vet(80);
            app.tx(entities -> {
                entities.persist(rex.vet);
                entities.persist(rex);
            });
            awaitFeed(app, "/vets", "80", "{'id':80,'patientNames':['Rex']}");
            awaitFeed(app, "/pets", "80", "{'name':'Rex','owner':null,'vet':80,'visits':[]}");

            app.tx(entities -> entities.find(Pet.class, 80L).name = "Max");
            app.feed(Vet.class).scan();
            awaitFeed(app, "/vets", "80", "{'id':80,'patientNames':['Max']}");

            assertThat(log.lines())
                    .filteredOn(line -> line.contains("embeds"))
                    .singleElement()
                    .asString()
                    .contains("Vet", "embeds = {\"patients\"}");
        }
    }

    /** Ann has the given id, and Bob the next. */
    private static void awaitPets(long ann, String annsPets, String bobsPets) {
        awaitFeed(app, "/owners", "" + ann, "{'name':'Ann','pets':[" + annsPets + "],'remarks':0}");
        awaitFeed(app, "/owners", "" + (ann + 1), "{'name':'Bob','pets':[" + bobsPets + "],'remarks':0}");
    }
}
