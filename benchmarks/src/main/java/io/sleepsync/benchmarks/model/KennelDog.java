package io.sleepsync.benchmarks.model;

import io.sleepsync.Syncable;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;

/** Is spread over many partitions. */
@Entity
@Syncable(path = "/kennels/{kennel}/dogs", document = KennelDog.class)
public class KennelDog extends DogFields {

    public static final int KENNELS = 10_000;

    @Id
    public long id;

    public long kennel;

    public static KennelDog of(long n) {
        KennelDog dog = new KennelDog();
        dog.id = n;
        dog.kennel = n % KENNELS;
        dog.fill(n);
        return dog;
    }
}
