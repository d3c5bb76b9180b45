package io.sleepsync.benchmarks.model;

import io.sleepsync.Syncable;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.UUID;

/** Has random ids, which scatter the writes to every index. */
@Entity
@Syncable(path = "/uuid-dogs", document = UuidDog.class)
public class UuidDog extends DogFields {

    @Id
    public UUID id;

    public static UuidDog of(long n) {
        UuidDog dog = new UuidDog();
        dog.id = UUID.randomUUID();
        dog.fill(n);
        return dog;
    }
}
