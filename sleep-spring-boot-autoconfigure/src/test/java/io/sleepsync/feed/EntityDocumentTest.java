package io.sleepsync.feed;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonBackReference;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonManagedReference;
import io.sleepsync.Syncable;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.Mirror;
import io.sleepsync.testing.OnBothDatabases;
import io.sleepsync.testing.TestApp;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.hibernate.SessionFactory;
import org.hibernate.stat.Statistics;

class EntityDocumentTest {

    @Entity(name = "DogOwner")
    @Syncable
    public static class DogOwner {
        @Id
        public UUID id;

        public String firstName = "Ada";

        @JsonIgnore
        public String passwordHash = "secret";

        @ManyToOne
        public DogOwner mentor;

        @OneToMany(mappedBy = "owner")
        @JsonManagedReference
        public List<Puppy> puppies = new ArrayList<>();
    }

    @Embeddable
    public static class Home {
        @ManyToOne
        public DogOwner landlord;
    }

    @Entity(name = "Puppy")
    @Syncable
    public static class Puppy {
        @Id
        public String id;

        @ManyToOne
        @JsonBackReference
        public DogOwner owner;

        public Home home = new Home();

        @ElementCollection(fetch = FetchType.EAGER)
        public List<Integer> weights = new ArrayList<>(List.of(10, 9));

        @ManyToMany
        public Set<DogOwner> friends = new HashSet<>();
    }

    @OnBothDatabases
    void documentsFollowTheAppsMapperWithAssociationsAsIds(Db db) {
        try (TestApp app = TestApp.on(db)
                .with(DogOwner.class, Home.class, Puppy.class)
                .properties(
                        "spring.jackson.property-naming-strategy=SNAKE_CASE",
                        "spring.jackson.serialization.indent-output=true",
                        "spring.jpa.properties.hibernate.generate_statistics=true")
                .start()) {
            app.tx(em -> {
                List<DogOwner> owners = new ArrayList<>();
                for (int i = 0; i < 500; i++) {
                    DogOwner owner = new DogOwner();
                    owner.id = new UUID(0, i);
                    owners.add(owner);
                    owner.mentor = owners.get(i / 2);
                    em.persist(owner);
                    Puppy puppy = new Puppy();
                    puppy.id = "p" + i;
                    puppy.owner = owner;
                    puppy.home.landlord = owner.mentor;
                    puppy.friends.addAll(owners.subList(Math.max(0, i - 2), i));
                    em.persist(puppy);
                }
            });
            Mirror owners = new Mirror("/dog-owners");
            Mirror puppies = new Mirror("/puppies");
            assertThat(owners.sync(app)).hasSize(500);
            assertThat(puppies.sync(app)).hasSize(500);
            assertThat(shortened(owners.documents().get(new UUID(0, 0).toString())))
                    .isEqualTo("{'first_name':'Ada','id':'0','mentor':'0'}");
            assertThat(shortened(puppies.documents().get("p4")))
                    .isEqualTo("{'friends':['2','3'],'home':{'landlord':'2'},'id':'p4','owner':'4','weights':[9,10]}");

            Statistics statistics = app.bean(EntityManagerFactory.class)
                    .unwrap(SessionFactory.class)
                    .getStatistics();
            statistics.clear();
            app.feed(DogOwner.class).scan();
            app.feed(Puppy.class).scan();
            assertThat(owners.sync(app)).isEmpty();
            assertThat(puppies.sync(app)).isEmpty();
            assertThat(statistics.getPrepareStatementCount()).isBetween(4L, 50L);
        }
    }

    @Entity(name = "Coin")
    @Syncable
    public static class Coin {
        @Id
        @Column(precision = 9, scale = 2)
        public BigDecimal id = new BigDecimal("0.5");
    }

    @OnBothDatabases
    void anIdIsListedAsTheDatabaseSpellsIt(Db db) {
        try (TestApp app = TestApp.on(db).with(Coin.class).start()) {
            Mirror coins = new Mirror("/coins");
            coins.sync(app);
            app.persist(new Coin());
            assertThat(coins.sync(app)).containsExactly("0.50");
        }
    }

    private static String shortened(Object document) {
        return document.toString()
                .replace("00000000-0000-0000-0000-00000000000", "")
                .replace('"', '\'');
    }
}
