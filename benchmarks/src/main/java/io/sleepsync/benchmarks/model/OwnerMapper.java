package io.sleepsync.benchmarks.model;

import io.sleepsync.DocumentMapper;

/** Builds an owner's document from both of its collections. */
public class OwnerMapper implements DocumentMapper<Owner> {

    @Override
    public Owner.View map(Owner owner) {
        return new Owner.View(
                owner.id,
                owner.name,
                owner.phones.stream().sorted().toList(),
                owner.pets.stream().map(pet -> pet.name).sorted().toList());
    }
}
