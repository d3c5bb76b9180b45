package io.sleepsync.benchmarks.model;

import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** Takes writes over HTTP, as CouchDB does. */
@RestController
public class DogController {

    @PersistenceContext
    private EntityManager entityManager;

    @PostMapping("/dogs")
    @Transactional
    public void create(@RequestBody Dog dog) {
        entityManager.persist(dog);
    }
}
