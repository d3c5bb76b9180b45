package io.sleepsync.hosts;

import io.sleepsync.Syncable;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;

/** The entity of those tests that are about the app around it. */
@Entity
@Syncable(document = Dog.class)
public class Dog {
    @Id
    public long id;

    public String name;

    Dog() {}

    Dog(long id, String name) {
        this.id = id;
        this.name = name;
    }
}
