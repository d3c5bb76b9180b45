package io.sleepsync.jpa;

import jakarta.persistence.EntityManagerFactory;
import tools.jackson.databind.json.JsonMapper;

/** The persistence unit that SLEEP works with, and the mapper by which the app writes its entities. */
public record PersistenceUnit(EntityManagerFactory factory, JsonMapper mapper) {}
