package io.sleepsync.benchmarks.model;

import io.sleepsync.Syncable;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import java.io.Serializable;

/** Has an id of two columns. */
@Entity
@Syncable(path = "/composite-dogs", document = CompositeDog.class)
public class CompositeDog extends DogFields {

    @EmbeddedId
    public Tag id;

    public static CompositeDog of(long n) {
        CompositeDog dog = new CompositeDog();
        dog.id = new Tag("Registry " + n % 20, n);
        dog.fill(n);
        return dog;
    }

    @Embeddable
    public record Tag(String registry, long serial) implements Serializable {}
}
