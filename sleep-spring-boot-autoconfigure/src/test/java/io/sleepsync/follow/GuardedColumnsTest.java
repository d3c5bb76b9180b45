package io.sleepsync.follow;

import static io.sleepsync.follow.Replicas.awaitRows;
import static io.sleepsync.follow.Replicas.copy;
import static io.sleepsync.follow.Replicas.following;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.sleepsync.Syncable;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.OnBothDatabases;
import io.sleepsync.testing.TestApp;
import jakarta.persistence.Column;
import jakarta.persistence.Convert;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.SecondaryTable;
import jakarta.persistence.Version;
import java.io.Serializable;
import java.time.DayOfWeek;
import java.time.Instant;
import java.util.Map;
import org.hibernate.annotations.ColumnDefault;
import org.hibernate.annotations.ColumnTransformer;
import org.hibernate.annotations.CreationTimestamp;
import org.hibernate.annotations.Formula;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.annotations.NaturalId;
import org.hibernate.annotations.SoftDelete;
import org.hibernate.annotations.UpdateTimestamp;
import org.hibernate.type.SqlTypes;
import org.hibernate.type.YesNoConverter;

/** Columns that the app may only insert, or only update. A copy gets rows at any age, and must write both. */
class GuardedColumnsTest {

    @Embeddable
    public static class Audit {
        @Column(updatable = false)
        public String createdBy;

        @Column(insertable = false)
        @JsonProperty("editor")
        public String modifiedBy;

        @Column(insertable = false)
        @ColumnDefault("'unseen'")
        @JsonIgnore
        public String review;
    }

    @Entity(name = "Post")
    @Syncable(document = Post.class)
    public static class Post {
        @Id
        public long id;

        @NaturalId
        public String slug;

        @CreationTimestamp
        public Instant written;

        @Column(updatable = false)
        @Enumerated(EnumType.STRING)
        public DayOfWeek weekday;

        @Column(updatable = false)
        public String importedBy;

        @Column(insertable = false)
        @ColumnDefault("'new'")
        public String status;

        public Audit audit;

        @ManyToOne
        @JoinColumn(updatable = false)
        public Post parent;
    }

    @Entity(name = "Memo")
    public static class Memo {
        @Id
        public long id;

        @JsonUnwrapped(prefix = "audit_")
        public Audit audit;

        @UpdateTimestamp
        @Column(insertable = false)
        public Instant edited;

        @Column(updatable = false)
        @Convert(converter = YesNoConverter.class)
        public Boolean urgent;

        @Column(updatable = false)
        @ColumnTransformer(write = "lower(?)")
        public String topic;
    }

    @Embeddable
    public record Seat(int coach, int place) implements Serializable {}

    @Entity(name = "Ticket")
    public static class Ticket {
        @EmbeddedId
        public Seat id;

        @ManyToOne
        @JoinColumn(name = "first_coach", referencedColumnName = "coach", updatable = false)
        @JoinColumn(name = "first_place", referencedColumnName = "place", updatable = false)
        public Ticket first;

        @Column(name = "first_coach", insertable = false, updatable = false)
        public Integer firstCoach;

        @Formula("coach * 100")
        public int position;

        @Column(updatable = false)
        @JdbcTypeCode(SqlTypes.JSON)
        public Map<String, Integer> fares;

        @Column(updatable = false)
        public byte[] code;
    }

    @Entity(name = "Vote")
    public static class Vote {
        @Id
        public long id;

        @Version
        @Column(insertable = false)
        @ColumnDefault("0")
        public Long version;

        public int weight;

        @Column(insertable = false)
        public Integer doubled;

        @Column(insertable = false, nullable = false)
        @ColumnDefault("'new'")
        public String status;

        @ManyToOne
        @JoinColumn(updatable = false)
        public Vote root;

        @Column(insertable = false)
        @ColumnDefault("true")
        private boolean isActive;

        public boolean isActive() {
            return isActive;
        }

        public void setActive(boolean active) {
            isActive = active;
        }
    }

    @Entity(name = "Draft")
    @SoftDelete
    public static class Draft {
        @Id
        public long id;

        @Column(updatable = false)
        public String author;
    }

    @Entity(name = "Media")
    @Inheritance(strategy = InheritanceType.JOINED)
    public static class Media {
        @Id
        public long id;

        @Column(updatable = false)
        public String author;
    }

    @Entity(name = "Film")
    public static class Film extends Media {
        @Column(updatable = false)
        public String studio;
    }

    @Entity(name = "Shape")
    @Inheritance(strategy = InheritanceType.TABLE_PER_CLASS)
    public static class Shape {
        @Id
        public long id;

        @Column(updatable = false)
        public String author;
    }

    @Entity(name = "Circle")
    public static class Circle extends Shape {}

    @Entity(name = "Book")
    @SecondaryTable(name = "book_extra")
    public static class Book {
        @Id
        public long id;

        @Column(table = "book_extra", updatable = false)
        public String isbn;
    }

    @OnBothDatabases
    void aRowThatWasEditedBeforeItArrivesIsInsertedWhole(Db db) {
        try (FakeFeed feed = new FakeFeed();
                TestApp app = copy(db, feed, Post.class, Audit.class)) {
            feed.atomically(() -> feed.put(1, "{'status':'edited','audit':{'createdBy':'ann','editor':'bob'}}")
                    .put(2, "{'audit':{'createdBy':'cy'}}"));
            awaitRows(
                    app,
                    "select concat_ws(' ', status, created_by, modified_by, review) from post",
                    "edited ann bob unseen",
                    "new cy unseen");
        }
    }

    @OnBothDatabases
    void anIdThatWasUsedAgainTakesAllThatItsDocumentHas(Db db) {
        String row =
                "select concat_ws(' ', slug, extract(year from written), weekday, created_by, imported_by) from post";
        try (FakeFeed feed = new FakeFeed();
                TestApp app = copy(db, feed, Post.class, Audit.class)) {
            feed.put(1, "{'slug':'a','written':'2020-06-01T00:00:00Z','weekday':'MONDAY','audit':{'createdBy':'ann'}}");
            awaitRows(app, row, "a 2020 MONDAY ann");
            app.jdbc().update("update post set imported_by = 'us'");
            feed.put(1, "{'slug':'b','written':'2021-06-01T00:00:00Z','weekday':'FRIDAY','audit':{'createdBy':'bob'}}");
            awaitRows(app, row, "b 2021 FRIDAY bob us");
            feed.put(1, "{'slug':'b','weekday':null,'audit':null}");
            awaitRows(app, row, "b 2021 us");
        }
    }

    @OnBothDatabases
    void unwrappedAndConvertedValuesAreWrittenAndNoneIsGenerated(Db db) {
        String row = "select concat_ws(' ', created_by, modified_by, edited, urgent, topic) from memo";
        try (FakeFeed feed = new FakeFeed();
                TestApp app = copy(db, feed, Memo.class, Audit.class)) {
            app.jdbc().execute("alter table memo alter column edited drop not null");
            feed.put(1, "{'audit_createdBy':'ann','audit_editor':'bob','edited':null,'urgent':true,'topic':'A'}");
            awaitRows(app, row, "ann bob Y a");
            feed.put(1, "{'audit_createdBy':'cy','edited':'2020-06-01T00:00:00Z','urgent':false,'topic':'B'}");
            awaitRows(app, row.replace("edited", "extract(year from edited)"), "cy 2020 N b");
        }
    }

    @OnBothDatabases
    void aReferenceToALaterRowIsCompletedAndFedOnward(Db db) {
        try (FakeFeed feed = new FakeFeed();
                TestApp app = copy(db, feed, Post.class, Audit.class)) {
            feed.atomically(() -> feed.put(1, "{'parent':2}").put(2, "{}"));
            awaitRows(app, "select parent_id from post where id = 1", "2");
            feed.atomically(() -> feed.put(1, "{'parent':3}").put(3, "{}").delete(2));
            awaitRows(app, "select concat_ws(' ', id, parent_id) from post", "1 3", "3");
            assertThat(app.json("/posts/_changes?include_docs=true&active_only=true")
                            .findValues("parent"))
                    .anyMatch(parent -> parent.asLong(0) == 3);
        }
    }

    @OnBothDatabases
    void compositeKeysAreFollowedAndARingOfThemCanBeDeleted(Db db) {
        String rows = "select concat_ws(' ', place, first_coach, first_place, octet_length(code),"
                + " replace(cast(fares as varchar), ' ', '')) from ticket";
        try (FakeFeed feed = new FakeFeed();
                TestApp app = copy(db, feed, Ticket.class, Seat.class)) {
            feed.atomically(() -> feed.put(
                            "[7,1]", "{'first':{'coach':7,'place':2},'firstCoach':9,'fares':{'a':1},'code':'AA=='}")
                    .put("[7,2]", "{'first':{'coach':7,'place':1}}"));
            awaitRows(app, rows, "1 7 2 1 {\"a\":1}", "2 7 1");
            feed.put("[7,1]", "{'first':{'coach':7,'place':2},'fares':{'a':2},'code':'AAA='}");
            awaitRows(app, rows, "1 7 2 2 {\"a\":2}", "2 7 1");
            feed.atomically(() -> feed.delete("[7,1]").delete("[7,2]"));
            awaitRows(app, rows);
        }
    }

    @OnBothDatabases
    void aSchemaThatIsStricterThanTheMappingTakesWhatFitsIt(Db db) {
        String rows = "select concat_ws(' ', id, version, doubled, status) from vote where not is_active";
        try (FakeFeed feed = new FakeFeed();
                TestApp app = copy(db, feed, Vote.class)) {
            app.jdbc().execute("alter table vote alter column root_id set not null");
            app.jdbc().execute("alter table vote drop column doubled");
            app.jdbc()
                    .execute("alter table vote add column doubled int generated always as (weight * 2)"
                            + (db == Db.H2 ? "" : " stored"));
            feed.put(1, "{'root':1,'weight':2,'doubled':5}");
            feed.put(2, "{'root':2,'weight':2,'doubled':4,'version':null,'status':null,'active':false}");
            awaitRows(app, rows, "2 0 4 new");
            awaitRows(app, "select doc_id from sleep_set_aside", "1");
            feed.delete(2);
            awaitRows(app, rows);
        }
    }

    @OnBothDatabases
    void aSoftDeletedIdComesBackWithItsNewValue(Db db) {
        String authors = "select author from draft where not deleted";
        try (FakeFeed feed = new FakeFeed();
                TestApp app = copy(db, feed, Draft.class)) {
            feed.put(1, "{'author':'ann'}");
            awaitRows(app, authors, "ann");
            feed.delete(1);
            awaitRows(app, authors);
            feed.put(1, "{'author':'bob'}");
            awaitRows(app, authors, "bob");
        }
    }

    @OnBothDatabases
    void eachColumnIsWrittenInItsOwnTable(Db db) {
        try (FakeFeed films = new FakeFeed();
                FakeFeed shapes = new FakeFeed();
                TestApp app = following(following(TestApp.on(db), films, Film.class), shapes, Shape.class)
                        .with(Media.class, Circle.class)
                        .start()) {
            for (String name : new String[] {"ann", "bob"}) {
                films.put(1, "{'author':'" + name + "','studio':'" + name + "'}");
                shapes.put(1, "{'author':'" + name + "'}");
                awaitRows(app, "select concat(author, studio) from media natural join film", name + name);
                awaitRows(app, "select author from shape", name);
            }
        }
    }

    @OnBothDatabases
    void aValueThatHasNoRowToGoInIsRefused(Db db) {
        try (FakeFeed feed = new FakeFeed();
                TestApp app = copy(db, feed, Book.class)) {
            feed.put(1, "{'isbn':null}");
            awaitRows(app, "select id from book", "1");
            feed.put(1, "{'isbn':'123'}");
            awaitRows(app, "select doc_id from sleep_set_aside where reason like '%book_extra%isbn%'", "1");
        }
    }
}
