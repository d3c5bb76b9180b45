package io.sleepsync.follow;

import com.fasterxml.jackson.annotation.JsonBackReference;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonManagedReference;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.sleepsync.Syncable;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.TestApp;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Version;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.hibernate.Hibernate;
import org.hibernate.annotations.UpdateTimestamp;

/** Owners and dogs, with generated values, collections and foreign keys that form cycles. */
public final class Kennel {

    private Kennel() {}

    static TestApp.Builder kennel(Db db) {
        return kennel(db.create());
    }

    static TestApp.Builder kennel(Db.Instance database) {
        return TestApp.on(database).with(Owner.class, Dog.class);
    }

    static TestApp.Builder following(TestApp.Builder app, String source) {
        return app.properties(
                "sleep.replications.owners.source=" + source + "/owners",
                "sleep.replications.owners.target=Owner",
                "sleep.replications.dogs.source=" + source + "/dogs/",
                "sleep.replications.dogs.target=Dog");
    }

    static List<List<String>> tables(TestApp app) {
        return tables(app, "owner", "dog", "dog_friends", "dog_tricks");
    }

    static List<List<String>> tables(TestApp app, String... names) {
        return Stream.of(names)
                .map(table -> app.jdbc().queryForList("select * from " + table).stream()
                        .map(Object::toString)
                        .sorted()
                        .toList())
                .toList();
    }

    static void writeSomething(EntityManager entities, Random random) {
        List<Owner> owners = all(entities, Owner.class);
        List<Dog> dogs = all(entities, Dog.class);
        if (owners.isEmpty() || dogs.isEmpty() || random.nextInt(4) == 0) {
            Dog dog = new Dog("Pup");
            dog.owner = new Owner();
            entities.persist(dog.owner);
            entities.persist(dog);
            return;
        }
        Owner owner = owners.get(random.nextInt(owners.size()));
        Dog dog = dogs.get(random.nextInt(dogs.size()));
        Dog other = dogs.get(random.nextInt(dogs.size()));
        switch (random.nextInt(7)) {
            case 0 -> dog.owner = owner;
            case 1 -> dog.mother = other;
            case 2 -> dog.friends.add(entities.getReference(other));
            case 3 -> dog.tricks.add("trick " + random.nextInt(5));
            case 4 -> owner.favorite = dog;
            case 5 -> {
                dogs.stream().filter(each -> same(each.owner, owner)).forEach(each -> each.owner = null);
                entities.remove(owner);
            }
            default -> {
                owners.stream().filter(each -> same(each.favorite, dog)).forEach(each -> each.favorite = null);
                dogs.stream().filter(each -> same(each.mother, dog)).forEach(each -> each.mother = null);
                dogs.forEach(each -> each.friends.removeIf(friend -> same(friend, dog)));
                entities.remove(dog);
            }
        }
    }

    private static boolean same(Object reference, Object entity) {
        return entity.equals(Hibernate.unproxy(reference));
    }

    private static <T> List<T> all(EntityManager entities, Class<T> type) {
        return entities.createQuery("from " + type.getSimpleName() + " order by id", type).getResultList().stream()
                .map(entity -> Hibernate.unproxy(entity, type))
                .toList();
    }

    @Entity(name = "Owner")
    @Syncable(document = Owner.class)
    public static class Owner {

        @Id
        @GeneratedValue
        public Long id;

        public String name;

        @ManyToOne(fetch = FetchType.LAZY)
        public Dog favorite;

        @JsonManagedReference
        @OneToMany(mappedBy = "owner")
        public List<Dog> dogs = new ArrayList<>();
    }

    @Entity(name = "Dog")
    @Syncable(document = Dog.class)
    public static class Dog {

        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        public Long id;

        @Version
        @JsonProperty(access = JsonProperty.Access.READ_ONLY)
        public Long version;

        @Column(length = 20)
        public String name;

        @UpdateTimestamp
        public Instant modified;

        @JsonIgnore
        public String note;

        @JsonBackReference
        @ManyToOne
        public Owner owner;

        @ManyToOne(fetch = FetchType.LAZY)
        public Dog mother;

        @ManyToMany
        public Set<Dog> friends = new HashSet<>();

        @ElementCollection
        public Set<String> tricks = new HashSet<>();

        protected Dog() {}

        public Dog(String name) {
            this.name = name.strip();
        }
    }
}
