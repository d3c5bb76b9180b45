package io.sleepsync.follow;

import static io.sleepsync.follow.Replicas.awaitRows;
import static io.sleepsync.follow.Replicas.copy;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.OnBothDatabases;
import io.sleepsync.testing.TestApp;
import jakarta.persistence.Column;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.JoinTable;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MapsId;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OneToOne;
import jakarta.persistence.PrimaryKeyJoinColumn;
import java.time.OffsetDateTime;
import java.util.Set;
import org.hibernate.annotations.Any;
import org.hibernate.annotations.AnyDiscriminatorValue;
import org.hibernate.annotations.AnyKeyJavaClass;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.annotations.JoinFormula;
import org.hibernate.annotations.TimeZoneStorage;
import org.hibernate.annotations.TimeZoneStorageType;
import org.hibernate.type.SqlTypes;
import org.junit.jupiter.api.Test;

/** Targets with attributes that are no plain column. */
class RareMappingsTest {

    @Entity(name = "Harbour")
    public static class Harbour {
        @Id
        public long id;
    }

    @Embeddable
    public static class Cargo {
        public String kind;
    }

    @Entity(name = "Ship")
    public static class Ship {
        @Id
        public long id;

        @OneToOne
        @MapsId
        @JoinColumn(name = "id", updatable = false)
        public Harbour home;

        @OneToOne
        @PrimaryKeyJoinColumn
        @JsonIgnore
        public Harbour twin;

        @ManyToOne
        @JoinFormula("id + 0")
        @JsonIgnore
        public Harbour computed;

        @ManyToOne
        @JoinTable(name = "ship_berth")
        public Harbour berth;

        @Any
        @AnyKeyJavaClass(Long.class)
        @AnyDiscriminatorValue(discriminator = "H", entity = Harbour.class)
        @Column(name = "goal_type", updatable = false)
        @JoinColumn(name = "goal_id", updatable = false)
        @JsonIgnore
        public Object goal;

        @TimeZoneStorage(TimeZoneStorageType.COLUMN)
        @Column(updatable = false)
        public OffsetDateTime launched;

        @JdbcTypeCode(SqlTypes.JSON)
        @Column(updatable = false)
        public Cargo cargo;
    }

    @Entity(name = "Hold")
    public static class Hold {
        @Id
        public long id;

        @OneToMany
        @JoinColumn(name = "hold_id", nullable = false)
        public Set<Crate> crates;

        @OneToMany
        @JoinColumn(name = "hold_id", nullable = false, insertable = false, updatable = false)
        public Set<Barrel> barrels;
    }

    @Entity(name = "Barrel")
    public static class Barrel {
        @Id
        public long id;

        @Column(name = "hold_id")
        public Long holdId;
    }

    @Entity(name = "Crate")
    public static class Crate {
        @Id
        public long id;
    }

    @OnBothDatabases
    void aRowIsInsertedAndReplaced(Db db) {
        String row = "select concat_ws(' ', berth_id, extract(year from launched),"
                + " replace(cast(cargo as varchar), ' ', '')) from ship, ship_berth";
        try (FakeFeed feed = new FakeFeed();
                TestApp app = copy(db, feed, Ship.class, Harbour.class, Cargo.class)) {
            app.jdbc().update("insert into harbour (id) values (1), (2)");
            feed.put(1, "{'home':1,'berth':1,'launched':'2020-06-01T00:00:00Z','cargo':{'kind':'tea'}}");
            awaitRows(app, row, "1 2020 {\"kind\":\"tea\"}");
            feed.put(1, "{'home':1,'berth':2,'launched':'2021-06-01T00:00:00Z','cargo':{'kind':'rum'}}");
            awaitRows(app, row, "2 2021 {\"kind\":\"rum\"}");
        }
    }

    @Test
    void aTargetThatOnlyItsParentCanInsertIsRefusedAtStart() {
        try (FakeFeed feed = new FakeFeed()) {
            assertThatThrownBy(() -> copy(Db.H2, feed, Crate.class, Hold.class, Barrel.class))
                    .hasStackTraceContaining("Let a @ManyToOne in this entity write");
        }
    }

    @OnBothDatabases
    void aTargetThatWritesItsParentsJoinColumnItselfIsCopied(Db db) {
        try (FakeFeed feed = new FakeFeed();
                TestApp app = copy(db, feed, Barrel.class, Hold.class, Crate.class)) {
            app.jdbc().update("insert into hold (id) values (1), (2)");
            for (String hold : new String[] {"1", "2"}) {
                feed.put(1, "{'holdId':" + hold + "}");
                awaitRows(app, "select hold_id from barrel", hold);
            }
        }
    }
}
