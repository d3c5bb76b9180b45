package example.misplaced;

import io.sleepsync.Syncable;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.MappedSuperclass;

/** Apart from all other tests, since it stops any app that scans its package. */
public final class Misplaced {

    private Misplaced() {}

    @MappedSuperclass
    @Syncable
    public static class Animal {
        @Id
        long id;
    }

    @Entity(name = "Cat")
    public static class Cat extends Animal {}
}
