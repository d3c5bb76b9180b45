package io.sleepsync.subscribe;

import io.sleepsync.Syncable;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

@Entity
@Syncable(document = Dog.View.class, access = "permitAll")
class Dog {

    public record View(String name, Integer age, Set<String> tags) {}

    @Id
    long id;

    String name;
    Integer age;

    @ElementCollection
    Set<String> tags = new TreeSet<>();

    Dog() {}

    Dog(long id, String name) {
        this(id, name, null);
    }

    Dog(long id, String name, Integer age, String... tags) {
        this.id = id;
        this.name = name;
        this.age = age;
        this.tags.addAll(List.of(tags));
    }
}
