package io.sleepsync.benchmarks.model;

import io.sleepsync.Syncable;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;

/** Keeps the journal. */
@Entity
@Syncable(path = "/history-dogs", document = HistoryDog.class, history = true)
public class HistoryDog extends DogFields {

    @Id
    public long id;

    public static HistoryDog of(long n) {
        HistoryDog dog = new HistoryDog();
        dog.id = n;
        dog.fill(n);
        return dog;
    }
}
