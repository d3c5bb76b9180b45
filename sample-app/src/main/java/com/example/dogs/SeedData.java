package com.example.dogs;

import java.util.List;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.stereotype.Component;

/** Fills an empty database with a few rows, before the first request. */
@Component
@ConditionalOnBooleanProperty("sample.seed")
class SeedData implements SmartInitializingSingleton {

    private final OwnerRepository owners;
    private final DogRepository dogs;

    SeedData(OwnerRepository owners, DogRepository dogs) {
        this.owners = owners;
        this.dogs = dogs;
    }

    @Override
    public void afterSingletonsInstantiated() {
        if (owners.count() + dogs.count() > 0) {
            return;
        }
        Owner farm = owners.save(new Owner("Hill Farm"));
        Owner shelter = owners.save(new Owner("City Shelter"));
        dogs.saveAll(List.of(
                new Dog("Rex", "Border Collie", 3, farm),
                new Dog("Luna", "Beagle", 5, shelter),
                new Dog("Biscuit", "Dachshund", 1, shelter)));
    }
}
