package io.sleepsync.follow;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.TestApp;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Version;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hibernate.annotations.Immutable;
import org.hibernate.annotations.SQLDelete;
import org.hibernate.annotations.SQLRestriction;
import org.hibernate.annotations.SoftDelete;
import org.hibernate.annotations.SoftDeleteType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Targets whose mapping hides rows, attributes or collections from a plain write. */
class AwkwardTargetsTest {

    @Embeddable
    public static class Contact {
        public String street;

        @JsonIgnore
        public String geocode;

        @JsonProperty(access = JsonProperty.Access.WRITE_ONLY)
        public String doorCode;

        @ElementCollection
        public Set<String> phones = new HashSet<>();

        @ManyToOne
        public Person neighbour;
    }

    @Entity(name = "Person")
    public static class Person {
        @Id
        public long id;

        public Contact contact;

        @JsonIgnore
        public String note;

        private boolean isActive;

        @ElementCollection
        private Set<String> nicknameSet = new HashSet<>();

        @ElementCollection
        private Map<String, Integer> scoreMap = new HashMap<>();

        @ElementCollection
        private Set<String> bookmarks = new HashSet<>();

        @ElementCollection
        @JsonIgnore
        public Set<String> labels = new HashSet<>();

        @ManyToMany
        private Set<Person> friends = new HashSet<>();

        public List<String> getPublicLabels() {
            return labels.stream().filter(label -> !label.startsWith("_")).toList();
        }

        public void setPublicLabels(List<String> given) {
            labels.removeAll(getPublicLabels());
            labels.addAll(given);
        }

        public List<Long> getFriendIds() {
            return friends.stream().map(friend -> friend.id).toList();
        }

        public void setFriendIds(List<Long> ids) {
            friends.clear();
            ids.forEach(unused -> friends.add(new Person()));
        }

        public Set<String> getNicknames() {
            return nicknameSet;
        }

        public void setNicknames(Set<String> nicknames) {
            nicknameSet = nicknames;
        }

        public Map<String, Integer> getScores() {
            return Map.copyOf(scoreMap);
        }

        public void setScores(Map<String, Integer> scores) {
            scoreMap.clear();
            scoreMap.putAll(scores);
        }

        public List<String> getFavourites() {
            return List.copyOf(bookmarks);
        }

        public void setFavourites(List<String> ignored) {}

        public boolean isActive() {
            return isActive;
        }

        /** Fails for an entity that was bound from a document. */
        public int getNoteLength() {
            return note.length();
        }

        public void setNoteLength(int ignored) {}

        public void setActive(boolean active) {
            isActive = active;
        }
    }

    @Entity(name = "Flagged")
    @SoftDelete
    public static class Flagged {
        @Id
        public long id;

        @Version
        public long version;

        public String name;

        @ElementCollection
        public Set<String> tags = new HashSet<>();
    }

    @Entity(name = "Stamped")
    @SoftDelete(strategy = SoftDeleteType.TIMESTAMP)
    public static class Stamped {
        @Id
        public long id;

        public String name;
    }

    @Entity(name = "Restricted")
    @SQLDelete(sql = "update restricted set deleted = true where id = ?")
    @SQLRestriction("not deleted")
    public static class Restricted {
        @Id
        public long id;

        public String name;

        @JsonIgnore
        public boolean deleted;
    }

    @Entity(name = "Frozen")
    @Immutable
    public static class Frozen {
        @Id
        public long id;

        public String name;
    }

    @Entity(name = "Vehicle")
    @Inheritance(strategy = InheritanceType.TABLE_PER_CLASS)
    public static class Vehicle {
        @Id
        public long id;

        public String name;

        @JsonIgnore
        public String note;
    }

    @Entity(name = "Truck")
    public static class Truck extends Vehicle {}

    @Entity(name = "Tool")
    @Inheritance(strategy = InheritanceType.JOINED)
    public static class Tool {
        @Id
        public long id;

        public String name;

        @JsonIgnore
        public String note;
    }

    @Entity(name = "Saw")
    public static class Saw extends Tool {}

    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    abstract static class Cases {

        final Map<String, FakeFeed> feeds = new HashMap<>();
        private final Db db;
        TestApp app;

        Cases(Db db) {
            this.db = db;
        }

        @BeforeAll
        void start() {
            TestApp.Builder builder = TestApp.on(db)
                    .with(Contact.class, Person.class, Flagged.class, Stamped.class, Restricted.class)
                    .with(Frozen.class, Vehicle.class, Truck.class, Tool.class, Saw.class)
                    .withoutWeb();
            for (String name : List.of("person", "flagged", "stamped", "restricted", "frozen", "vehicle", "tool")) {
                feeds.put(name, new FakeFeed());
                builder.properties(
                        "sleep.replications." + name + ".source="
                                + feeds.get(name).url(),
                        "sleep.replications." + name + ".target=" + name);
            }
            app = builder.start();
        }

        @AfterAll
        void stop() {
            app.close();
            feeds.values().forEach(FakeFeed::close);
        }

        @Test
        void aCollectionInsideAnEmbeddableIsWritten() {
            String phones = "select phones from person_phones where person_id = 1";
            feeds.get("person").put(1, "{'contact':{'phones':['a','b']}}");
            awaitRows(phones, "a", "b");
            feeds.get("person").put(1, "{'contact':null}");
            awaitRows(phones);
            feeds.get("person").put(1, "{'contact':{'phones':['c']}}");
            awaitRows(phones, "c");
            feeds.get("person").delete(1);
            awaitRows("select id from person where id = 1");
        }

        @Test
        void anUpdateWritesWhatDocumentsCarryUnderAnyNameAndNothingElse() {
            String row = "select concat(street, is_active::int, note, geocode, door_code) from person where id = 2";
            feeds.get("person").put(2, "{'active':true,'contact':{'street':'High'}}");
            awaitRows(row, "High1");
            app.jdbc().update("update person set note = 'N', geocode = 'G', door_code = 'D' where id = 2");
            feeds.get("person").put(2, "{'active':false,'contact':{'street':'Low'}}");
            awaitRows(row, "Low0NGD");
        }

        @Test
        void aCollectionIsWrittenIfASetterOfAnyNameFillsIt() {
            String elements = "select nickname_set from person_nickname_set"
                    + " union all select concat(score_map_key, score_map) from person_score_map"
                    + " union all select bookmarks from person_bookmarks union all select labels from person_labels";
            feeds.get("person").put(6, "{'nicknames':['Al'],'scores':{'golf':3},'friendIds':[9]}");
            awaitRows(elements, "Al", "golf3");
            app.jdbc().update("insert into person_bookmarks (person_id, bookmarks) values (6, 'ours')");
            app.jdbc().update("insert into person_labels (person_id, labels) values (6, '_ours')");
            feeds.get("person").put(6, "{'nicknames':[],'scores':{'chess':1},'favourites':[],'publicLabels':[]}");
            awaitRows(elements, "chess1", "ours", "_ours");
        }

        @Test
        void rowsThatReferToEachOtherThroughAnEmbeddableArriveAndLeave() {
            FakeFeed people = feeds.get("person");
            people.atomically(() -> people.put(3, "{'contact':{'neighbour':4}}").put(4, "{'contact':{'neighbour':3}}"));
            awaitRows("select concat(id, neighbour_id) from person where id in (3, 4)", "34", "43");
            people.atomically(() -> people.delete(3).delete(4));
            awaitRows("select id from person where id in (3, 4)");
        }

        @Test
        void aSoftDeletedIdComesBack() {
            Map.of("flagged", "not deleted", "stamped", "deleted is null", "restricted", "not deleted")
                    .forEach((table, live) -> {
                        String names = "select name from " + table + " where " + live;
                        FakeFeed feed = feeds.get(table);
                        feed.put(1, "{'name':'first','version':5,'tags':['a']}");
                        awaitRows(names, "first");
                        feed.delete(1);
                        awaitRows(names);
                        feed.atomically(() -> feed.put(1, "{'name':'again','version':0,'tags':['b']}")
                                .put(2, "{'name':'new'}"));
                        awaitRows(names, "again", "new");
                    });
            app.tx(entities -> {
                assertThat(entities.find(Flagged.class, 1L).tags).containsExactly("b");
                assertThat(entities.find(Flagged.class, 1L).version).isZero();
            });
        }

        @Test
        void anImmutableEntityAndHierarchiesOfSeveralTablesAreUpdated() {
            for (String table : List.of("frozen", "vehicle", "tool")) {
                for (String name : List.of("first", "second")) {
                    feeds.get(table).put(1, "{'name':'" + name + "'}");
                    awaitRows("select name from " + table, name);
                }
            }
        }

        void awaitRows(String query, String... expected) {
            Replicas.awaitRows(app, query, expected);
        }
    }

    @Nested
    class OnH2 extends Cases {
        OnH2() {
            super(Db.H2);
        }
    }

    @Nested
    class OnPostgres extends Cases {
        OnPostgres() {
            super(Db.POSTGRES);
        }

        @Test
        void theAppsConcurrentWriteOfItsOwnAttributeIsNotLost() throws SQLException {
            String row = "select concat(street, note) from person where id = 5";
            feeds.get("person").put(5, "{'contact':{'street':'High'}}");
            awaitRows(row, "High");
            try (Connection own = app.database().outside().getDataSource().getConnection()) {
                own.setAutoCommit(false);
                own.createStatement().execute("update person set note = 'N' where id = 5");
                feeds.get("person").put(5, "{'contact':{'street':'Low'}}");
                awaitRows("select count(*) from pg_locks where not granted", "1");
                own.commit();
            }
            awaitRows(row, "LowN");
        }
    }
}
