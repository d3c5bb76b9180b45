package io.sleepsync.benchmarks.model;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

/** Has no feed. It is also the target of replications. */
@Entity
public class UntrackedDog extends DogFields {

    @Id
    public long id;

    public static UntrackedDog of(long n) {
        UntrackedDog dog = new UntrackedDog();
        dog.id = n;
        dog.fill(n);
        return dog;
    }
}
