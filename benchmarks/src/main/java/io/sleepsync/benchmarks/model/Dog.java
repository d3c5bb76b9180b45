package io.sleepsync.benchmarks.model;

import io.sleepsync.Syncable;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import org.hibernate.envers.Audited;

/** The standard entity. An app's settings decide whether the starter, Envers or nothing tracks it. */
@Entity
@Audited
@Syncable(path = "/dogs", document = Dog.class)
public class Dog extends DogFields {

    @Id
    public long id;

    public static Dog of(long n) {
        Dog dog = new Dog();
        dog.id = n;
        dog.fill(n);
        return dog;
    }
}
