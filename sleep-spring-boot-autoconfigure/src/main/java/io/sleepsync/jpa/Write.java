package io.sleepsync.jpa;

import io.sleepsync.store.Key.Kind;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;

/**
 * A write of one entity, as Hibernate tells of it.
 *
 * @param before the values of its attributes as they were loaded; null for an insert, and if they are not known
 * @param after the values that were written; null for a delete, and if only a collection was
 */
record Write(
        EntityPersister type,
        Kind kind,
        Object id,
        @Nullable Object entity,
        Object @Nullable [] before,
        Object @Nullable [] after) {}
