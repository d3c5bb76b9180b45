package io.sleepsync.feed;

import io.sleepsync.testing.TestApp;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.util.function.Consumer;

/** A transaction that has written and flushed, and stays open until the test ends it. */
final class OpenTransaction {

    private final EntityManager entityManager;

    OpenTransaction(TestApp app, Consumer<EntityManager> work) {
        entityManager = app.bean(EntityManagerFactory.class).createEntityManager();
        entityManager.getTransaction().begin();
        work.accept(entityManager);
    }

    OpenTransaction flushed() {
        entityManager.flush();
        return this;
    }

    void commit() {
        entityManager.getTransaction().commit();
        entityManager.close();
    }

    void rollBack() {
        entityManager.getTransaction().rollback();
        entityManager.close();
    }
}
