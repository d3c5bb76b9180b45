package io.sleepsync.hosts;

import io.sleepsync.DocumentMapper;
import io.sleepsync.Syncable;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** One model with each kind of document: a mapper for owners, a record for pets, and the entity for vets. */
@Configuration(proxyBeanMethods = false)
@EnableJpaRepositories(considerNestedRepositories = true)
class Clinic {

    static final Class<?>[] CLASSES = {Clinic.class, Owner.class, Pet.class, Visit.class, Vet.class, Remark.class};

    /** For each call of the mapper, whether it ran in a read-only transaction. */
    final List<Boolean> readOnly = new CopyOnWriteArrayList<>();

    record OwnerDto(String name, List<String> pets, long remarks) {}

    @Bean
    DocumentMapper<Owner> owners(Remarks remarks) {
        return owner -> {
            readOnly.add(TransactionSynchronizationManager.isActualTransactionActive()
                    && TransactionSynchronizationManager.isCurrentTransactionReadOnly());
            if (owner.name.equals("hidden")) {
                return null;
            }
            if (owner.name.equals("writer")) {
                remarks.saveAndFlush(new Remark(-1, "writer"));
            }
            List<String> pets = owner.pets.stream()
                    .map(pet -> pet.name
                            + pet.visits.stream().map(visit -> visit.reason).toList())
                    .toList();
            return new OwnerDto(owner.name, pets, remarks.countByAbout(owner.name));
        };
    }

    interface Remarks extends JpaRepository<Remark, Long> {
        long countByAbout(String about);
    }

    @Entity(name = "Owner")
    @Syncable(embeds = {"pets", "pets.visits"})
    static class Owner {
        @Id
        long id;

        String name;

        @OneToMany(mappedBy = "owner")
        Set<Pet> pets = new HashSet<>();

        Owner() {}

        Owner(long id, String name) {
            this.id = id;
            this.name = name;
        }
    }

    record PetView(String name, Named owner, Long vet, List<VisitView> visits) {}

    record Named(long id, String name) {}

    record VisitView(String reason) {}

    @Entity(name = "Pet")
    @Syncable(document = PetView.class)
    static class Pet {
        @Id
        long id;

        String name;
        String chip = "not for clients";

        @ManyToOne(fetch = FetchType.LAZY)
        Owner owner;

        @ManyToOne
        Vet vet;

        @OneToMany(mappedBy = "pet")
        List<Visit> visits = new ArrayList<>();

        Pet() {}

        Pet(long id, String name, Owner owner) {
            this.id = id;
            this.name = name;
            this.owner = owner;
        }
    }

    @Entity(name = "Visit")
    static class Visit {
        @Id
        long id;

        String reason;

        @ManyToOne(fetch = FetchType.LAZY)
        Pet pet;

        Visit() {}

        Visit(long id, String reason, Pet pet) {
            this.id = id;
            this.reason = reason;
            this.pet = pet;
        }
    }

    @Entity(name = "Vet")
    @Syncable(document = Vet.class)
    static class Vet {
        @Id
        public long id;

        @OneToMany(mappedBy = "vet")
        public Set<Pet> patients = new HashSet<>();

        Vet() {}

        Vet(long id) {
            this.id = id;
        }

        /** Reads an association that {@code embeds} does not name. */
        public List<String> getPatientNames() {
            return patients.stream().map(pet -> pet.name).sorted().toList();
        }
    }

    @Entity(name = "Remark")
    static class Remark {
        @Id
        long id;

        String about;

        Remark() {}

        Remark(long id, String about) {
            this.id = id;
            this.about = about;
        }
    }
}
