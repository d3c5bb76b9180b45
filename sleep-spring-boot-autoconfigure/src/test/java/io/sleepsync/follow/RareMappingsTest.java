package io.sleepsync.follow;

import static io.sleepsync.follow.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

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
import jakarta.persistence.OneToOne;
import jakarta.persistence.PrimaryKeyJoinColumn;
import java.time.OffsetDateTime;
import org.hibernate.annotations.Any;
import org.hibernate.annotations.AnyDiscriminatorValue;
import org.hibernate.annotations.AnyKeyJavaClass;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.annotations.JoinFormula;
import org.hibernate.annotations.TimeZoneStorage;
import org.hibernate.annotations.TimeZoneStorageType;
import org.hibernate.type.SqlTypes;

/** Attributes that are no plain column must not confuse the search for columns that Hibernate leaves out. */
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

    @OnBothDatabases
    void aRowIsInsertedAndReplaced(Db db) {
        try (FakeFeed feed = new FakeFeed();
                TestApp app = TestApp.on(db)
                        .with(Ship.class, Harbour.class, Cargo.class)
                        .properties(
                                "sleep.replications.ships.source=" + feed.url(), "sleep.replications.ships.target=Ship")
                        .start()) {
            app.jdbc().update("insert into harbour (id) values (1), (2)");
            feed.put(1, "{'home':1,'berth':1,'launched':'2020-06-01T00:00:00Z','cargo':{'kind':'tea'}}");
            awaitRow(app, "1 2020 {\"kind\":\"tea\"}");
            feed.put(1, "{'home':1,'berth':2,'launched':'2021-06-01T00:00:00Z','cargo':{'kind':'rum'}}");
            awaitRow(app, "2 2021 {\"kind\":\"rum\"}");
        }
    }

    private static void awaitRow(TestApp app, String expected) {
        String query = "select concat_ws(' ', berth_id, extract(year from launched),"
                + " replace(cast(cargo as varchar), ' ', '')) from ship, ship_berth";
        eventually(() -> assertThat(app.jdbc().queryForList(query, String.class))
                .as(() -> app.jdbc()
                        .queryForList("select reason from sleep_set_aside")
                        .toString())
                .containsExactly(expected));
    }
}
