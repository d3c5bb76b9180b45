package io.sleepsync.follow;

import static io.sleepsync.follow.Patience.eventually;
import static io.sleepsync.follow.Patience.steadily;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.sleepsync.Change;
import io.sleepsync.follow.FollowerStatus.State;
import io.sleepsync.follow.Kennel.Dog;
import io.sleepsync.follow.Kennel.Owner;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.LogCapture;
import io.sleepsync.testing.TestApp;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.ManyToOne;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Replication into entities, from feeds whose order the test dictates. */
class EntityTargetTest {

    @Embeddable
    public record Place(String hall, int number) {}

    @Entity(name = "Pen")
    @Inheritance(strategy = InheritanceType.JOINED)
    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
    @JsonSubTypes({@JsonSubTypes.Type(Cage.class), @JsonSubTypes.Type(Yard.class)})
    public abstract static class Pen {
        @EmbeddedId
        public Place place;

        @ManyToOne
        public Pen neighbor;
    }

    @Entity(name = "Cage")
    public static class Cage extends Pen {
        public int bars;
    }

    @Entity(name = "Yard")
    public static class Yard extends Pen {
        public int trees;
    }

    @Entity(name = "Tag")
    public static class Tag {
        @Id
        public String id;
    }

    @Nested
    class OnH2 extends Checks {
        OnH2() {
            super(Db.H2);
        }
    }

    @Nested
    class OnPostgres extends Checks {
        OnPostgres() {
            super(Db.POSTGRES);
        }
    }

    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    abstract static class Checks {

        private final Db db;
        private final FakeFeed owners = new FakeFeed();
        private final FakeFeed dogs = new FakeFeed();
        private final FakeFeed pens = new FakeFeed();
        private final FakeFeed tags = new FakeFeed();
        private TestApp app;

        Checks(Db db) {
            this.db = db;
        }

        @BeforeAll
        void start() {
            app = TestApp.on(db)
                    .withoutWeb()
                    .with(Owner.class, Dog.class, Place.class, Pen.class, Cage.class, Yard.class, Tag.class)
                    .properties(
                            "spring.datasource.hikari.maximum-pool-size=2",
                            "sleep.replications.owners.source=" + owners.url(),
                            "sleep.replications.owners.target=owner",
                            "sleep.replications.dogs.source=" + dogs.url().replace("://", "://ann:hunter22@"),
                            "sleep.replications.dogs.target=Dog",
                            "sleep.replications.pens.source=" + pens.url(),
                            "sleep.replications.pens.target=Pen",
                            "sleep.replications.tags.source=" + tags.url(),
                            "sleep.replications.tags.target=Tag")
                    .start();
        }

        @AfterEach
        void leavesNothingAside() {
            settle();
        }

        @AfterAll
        void stop() {
            app.close();
            List.of(owners, dogs, pens, tags).forEach(FakeFeed::close);
        }

        @Test
        void keepsIdsVersionsTimestampsAndCollectionsAndFeedsOnward() {
            Instant modified = Instant.parse("2020-02-03T04:05:06Z");
            String cursor = app.feed(Dog.class).read("0", 100_000).lastSeq();
            long scans = scansRequested();
            owners.put(100, "{'name':'Ann'}");
            settle();
            dogs.put(101, "{'version':7,'name':'Rex','owner':100,'tricks':['sit'],'modified':'" + modified + "'}")
                    .put(102, "{'name':'Bo','friends':[101],'unknown':1}");
            settle();
            app.tx(entities -> entities.find(Dog.class, 101L).note = "ours");

            dogs.put(101, "{'version':3,'name':'Max','tricks':['beg'],'friends':[102],'modified':'" + modified + "'}");
            settle();

            app.tx(entities -> {
                Dog dog = entities.find(Dog.class, 101L);
                assertThat(dog)
                        .extracting("version", "name", "modified", "owner", "note")
                        .containsExactly(3L, "Max", modified, null, "ours");
                assertThat(dog.tricks).containsExactly("beg");
                assertThat(dog.friends).containsExactly(entities.find(Dog.class, 102L));
            });
            List<Change<Dog>> onward = app.feed(Dog.class).read(cursor, 10).changes();
            assertThat(onward).extracting(change -> change.doc().name).containsExactly("Bo", "Max");
            assertThat(scansRequested()).isEqualTo(scans);
        }

        @Test
        void aChildWaitsForItsParentWhileTheRestFlow() {
            dogs.atomically(() -> {
                IntStream.rangeClosed(201, 250).forEach(id -> dogs.put(id, "{'owner':200}"));
                dogs.put(202, "{'name':'Free'}");
            });
            eventually(() -> assertThat(status("dogs").setAside()).isEqualTo(49));
            assertThat(status("dogs").refusals())
                    .allMatch(refusal -> refusal.reason().contains("owner=200"));
            assertThat(dogsBetween(201, 250)).containsExactly(202L);

            owners.put(200, "{}");

            eventually(() -> assertThat(dogsBetween(201, 250)).hasSize(50));
        }

        @Test
        void aParentsTombstoneWaitsForItsChildsUpdate() {
            owners.put(300, "{}");
            dogs.put(301, "{'owner':300}");
            settle();

            owners.delete(300);
            eventually(() -> assertThat(status("owners").setAside()).isEqualTo(1));
            dogs.put(301, "{}");

            settle();
            assertThat(column("select id from owner where id = 300")).isEmpty();
        }

        @Test
        void rowsThatReferToEachOtherArriveAndLeave() {
            dogs.atomically(
                    () -> dogs.put(401, "{'mother':402,'friends':[402]}").put(402, "{'mother':401}"));
            owners.put(400, "{'favorite':403}");
            dogs.put(403, "{'owner':400}");
            settle();
            assertThat(column("select coalesce(mother_id, owner_id) from dog where id between 401 and 403 order by id"))
                    .containsExactly(402L, 401L, 400L);
            assertThat(column("select favorite_id from owner where id = 400")).containsExactly(403L);

            dogs.atomically(() -> dogs.delete(402).delete(401));
            settle();
            owners.delete(400);
            dogs.delete(403);

            settle();
            assertThat(dogsBetween(401, 403)).isEmpty();
        }

        @Test
        void aRefusedDocumentShowsItsReasonUntilALaterVersionFits() {
            dogs.atomically(() -> {
                IntStream.rangeClosed(500, 540).forEach(id -> dogs.put(id, "{'name':'Fine'}"));
                dogs.put(510, "{'name':'" + "long".repeat(9) + "'}").put(520, "{'owner':'nobody'}");
                dogs.put("x", "{}");
            });

            eventually(() -> assertThat(status("dogs").refusals()).hasSize(3).allMatch(one -> one.attempts() > 1));
            assertThat(status("dogs").refusals().get(0).reason()).containsIgnoringCase("too long");
            assertThat(status("dogs").refusals().get(1).reason()).contains("nobody");
            assertThat(dogsBetween(500, 540)).hasSize(39);

            dogs.put(510, "{'name':'Short'}").delete(520).delete("x");
            settle();
            assertThat(dogsBetween(500, 540)).hasSize(40).contains(510L);
        }

        @Test
        void idsThatNoIndexTakesAreSetAsideAlsoInAResync() {
            String huge =
                    new Random(3).ints(5000).mapToObj(Integer::toHexString).collect(Collectors.joining());
            List<String> odd = List.of("a\\u0000b", "a\\u0000c", "\\ud800", "\\ud801", huge + 1, huge + 2);

            dogs.atomically(() -> {
                dogs.anotherLog();
                odd.forEach(id -> dogs.put(id, "{}"));
                dogs.put(700, "{}");
            });

            eventually(() -> assertThat(dogsBetween(700, 700)).hasSize(1));
            eventually(() -> assertThat(status("dogs").refusals())
                    .hasSize(odd.size())
                    .allMatch(one -> one.attempts() > 1 && one.id().length() < 300));
            odd.forEach(dogs::delete);
        }

        @Test
        void aTextIdWithANulLeavesNothingAsideOnceItIsDeleted() {
            tags.atomically(() -> tags.put("a\\u0000b", "{}").put("fine", "{}"));
            eventually(() -> assertThat(status("tags").checkpoint()).isEqualTo(tags.head()));
            assertThat(status("tags").setAside()).isEqualTo(db == Db.POSTGRES ? 1 : 0);

            tags.delete("a\\u0000b");

            settle();
            assertThat(column("select count(*) from tag")).containsExactly(1L);
        }

        @Test
        void anOutageIsRetriedWithoutShowingCredentials() {
            try (LogCapture log = new LogCapture()) {
                dogs.faults.add(FakeFeed.answer(500, "cannot check hunter22"));
                dogs.put(600, "{}");
                eventually(() -> assertThat(log.lines()).anyMatch(line -> line.contains("answered 500")));
                dogs.put(601, "{}");

                eventually(() -> assertThat(dogsBetween(600, 601)).hasSize(2));
                assertThat(log.lines()).noneMatch(line -> line.contains("hunter22"));
                assertThat(status("dogs").toString()).doesNotContain("hunter22");
            }
        }

        @Test
        void subclassesWithCompositeIdsAreCopiedAndPrunedOnceTheSourceIsComplete() {
            pens.atomically(() -> pens.put("[\"a\",1]", "{'type':'Cage','bars':9,'neighbor':{'hall':'a','number':2}}")
                    .put("[\"a\",2]", "{'type':'Yard','trees':3}")
                    .put("[\"b\",3]", "{'type':'Yard','trees':4}"));
            settle();
            assertThat(column("select neighbor_number from pen where number = 1"))
                    .containsExactly(2L);

            pens.atomically(() -> {
                pens.behind(true);
                pens.reset();
                pens.put("[\"b\",3]", "{'type':'Cage','bars':5}");
            });
            eventually(
                    () -> assertThat(column("select bars from cage order by 1")).containsExactly(5L, 9L));
            steadily(() -> assertThat(column("select number from pen")).hasSize(3));
            assertThat(status("pens").state()).isEqualTo(State.RESYNCING);
            pens.behind(false);

            eventually(() -> assertThat(column("select number from pen")).containsExactly(3L));
        }

        private void settle() {
            eventually(() -> assertThat(app.bean(Followers.class).statuses())
                    .extracting(status -> List.of(status.state(), status.checkpoint(), status.refusals()))
                    .containsExactly(settled(dogs), settled(owners), settled(pens), settled(tags)));
        }

        private List<Object> settled(FakeFeed feed) {
            return List.of(State.RUNNING, feed.head(), List.of());
        }

        private FollowerStatus status(String name) {
            return app.bean(Followers.class).status(name).orElseThrow();
        }

        private long scansRequested() {
            return column("select sum(scans_requested) from sleep_feed").get(0);
        }

        private List<Long> dogsBetween(int first, int last) {
            return column("select id from dog where id between " + first + " and " + last + " order by id");
        }

        private List<Long> column(String query) {
            return app.jdbc().queryForList(query, Long.class);
        }
    }
}
