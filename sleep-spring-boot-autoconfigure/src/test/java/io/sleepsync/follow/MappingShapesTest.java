package io.sleepsync.follow;

import static io.sleepsync.follow.Kennel.tables;
import static io.sleepsync.follow.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.sleepsync.Syncable;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.OnBothDatabases;
import io.sleepsync.testing.TestApp;
import jakarta.persistence.Cacheable;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MapsId;
import jakarta.persistence.OneToOne;
import jakarta.persistence.OrderColumn;
import jakarta.persistence.SecondaryTable;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.hibernate.annotations.Cache;
import org.hibernate.annotations.CacheConcurrencyStrategy;
import org.hibernate.annotations.DynamicInsert;
import org.hibernate.annotations.DynamicUpdate;

/** The less common mappings, copied from one app to another. */
class MappingShapesTest {

    @Entity(name = "Vet")
    @Syncable(document = Vet.class)
    @Cacheable
    @Cache(usage = CacheConcurrencyStrategy.READ_WRITE, region = "vets")
    @DynamicInsert
    @DynamicUpdate
    public static class Vet {
        @Id
        @GeneratedValue
        public UUID id;

        public String fullName;
    }

    @Entity(name = "Badge")
    @Syncable(document = Badge.class)
    public static class Badge {
        @Id
        public UUID id;

        @MapsId
        @OneToOne
        public Vet vet;
    }

    @Embeddable
    public static class Bill {
        public BigDecimal amount;

        @ManyToOne
        public Vet payee;
    }

    public record ShiftId(UUID vet, int week) {}

    @Entity(name = "Shift")
    @Syncable(document = Shift.class)
    @IdClass(ShiftId.class)
    public static class Shift {
        @Id
        @ManyToOne
        public Vet vet;

        @Id
        public int week;

        @Enumerated(EnumType.STRING)
        public DayOfWeek dayOff;
    }

    @Entity(name = "Clinic")
    @Syncable(document = Clinic.class)
    @SecondaryTable(name = "clinic_detail")
    public static class Clinic {
        @Id
        public String id;

        @Column(table = "clinic_detail")
        public String motto;

        public Bill bill;

        @ManyToOne
        public Shift opening;

        @ElementCollection
        @OrderColumn
        public List<String> rooms = new ArrayList<>();

        @ManyToMany
        public Map<String, Vet> roles = new HashMap<>();
    }

    private static final String[] TABLES = {
        "vet", "badge", "shift", "clinic", "clinic_detail", "clinic_rooms", "clinic_roles"
    };

    @OnBothDatabases
    void areInsertedUpdatedAndDeleted(Db db) {
        try (TestApp source = clinic(db).start();
                TestApp copy = following(source, clinic(db)).start()) {
            Vet vet = new Vet();
            source.tx(entities -> {
                vet.fullName = "Ann";
                Badge badge = new Badge();
                badge.vet = vet;
                Shift shift = new Shift();
                shift.vet = vet;
                shift.week = 7;
                shift.dayOff = DayOfWeek.MONDAY;
                Clinic clinic = new Clinic();
                clinic.id = "_north/ü";
                clinic.opening = shift;
                clinic.bill = new Bill();
                clinic.bill.amount = new BigDecimal("12345678901234567.10");
                clinic.bill.payee = vet;
                clinic.rooms.addAll(List.of("c", "a", "b"));
                clinic.roles.put("head", vet);
                List.of(vet, badge, shift, clinic).forEach(entities::persist);
            });
            awaitEqual(copy, source);
            copy.tx(entities ->
                    assertThat(entities.find(Vet.class, vet.id).fullName).isEqualTo("Ann"));
            assertThat(copy.bean(EntityManagerFactory.class).getCache().contains(Vet.class, vet.id))
                    .isTrue();

            source.tx(entities -> {
                Clinic clinic = entities.find(Clinic.class, "_north/ü");
                clinic.motto = "Sit";
                clinic.rooms.remove("a");
                clinic.opening.dayOff = DayOfWeek.FRIDAY;
                clinic.bill.payee.fullName = "Anne";
            });
            awaitEqual(copy, source);
            eventually(() -> copy.tx(entities ->
                    assertThat(entities.find(Vet.class, vet.id).fullName).isEqualTo("Anne")));

            source.feed(Shift.class).reset();
            source.tx(entities -> List.of("Clinic", "Badge", "Shift", "Vet")
                    .forEach(name -> entities.createQuery("from " + name, Object.class)
                            .getResultList()
                            .forEach(entities::remove)));
            awaitEqual(copy, source);
        }
    }

    private static void awaitEqual(TestApp copy, TestApp source) {
        eventually(() -> assertThat(tables(copy, TABLES))
                .as(() -> copy.bean(Followers.class).statuses().toString())
                .isEqualTo(tables(source, TABLES)));
    }

    private static TestApp.Builder clinic(Db db) {
        return TestApp.on(db)
                .with(Vet.class, Badge.class, Bill.class, Shift.class, Clinic.class)
                .properties("spring.jackson.property-naming-strategy=SNAKE_CASE");
    }

    private static TestApp.Builder following(TestApp source, TestApp.Builder copy) {
        for (String name : List.of("vet", "badge", "shift", "clinic")) {
            copy.properties(
                    "sleep.replications." + name + ".source=" + source.url("/" + name + "s"),
                    "sleep.replications." + name + ".target=" + name);
        }
        return copy.withoutWeb()
                .properties(
                        "spring.jpa.properties.hibernate.cache.use_second_level_cache=true",
                        "spring.jpa.properties.hibernate.javax.cache.missing_cache_strategy=create");
    }
}
