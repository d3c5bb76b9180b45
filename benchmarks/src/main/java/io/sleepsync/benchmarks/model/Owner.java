package io.sleepsync.benchmarks.model;

import io.sleepsync.Syncable;
import jakarta.persistence.CascadeType;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.OneToMany;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Has an element collection, and embeds three rows of another entity. */
@Entity
@Syncable(path = "/owners", embeds = "pets")
public class Owner {

    @Id
    public long id;

    public String name;

    @ElementCollection
    public Set<String> phones = new HashSet<>();

    @OneToMany(mappedBy = "owner", cascade = CascadeType.ALL)
    public List<Pet> pets = new ArrayList<>();

    public static Owner of(long n) {
        Owner owner = new Owner();
        owner.id = n;
        owner.name = "Owner " + n;
        owner.phones.addAll(List.of("home " + n, "work " + n));
        for (int i = 0; i < 3; i++) {
            Pet pet = new Pet();
            pet.id = 3 * n + i;
            pet.name = "Pet " + pet.id;
            pet.owner = owner;
            owner.pets.add(pet);
        }
        return owner;
    }

    public record View(long id, String name, List<String> phones, List<String> pets) {}
}
