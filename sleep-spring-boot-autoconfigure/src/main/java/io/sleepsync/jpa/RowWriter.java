package io.sleepsync.jpa;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.hibernate.collection.spi.CollectionSemantics;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.BeforeExecutionGenerator;
import org.hibernate.generator.EventType;
import org.hibernate.generator.Generator;
import org.hibernate.metamodel.mapping.AttributeMapping;
import org.hibernate.metamodel.mapping.PluralAttributeMapping;
import org.hibernate.persister.collection.CollectionPersister;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.persister.entity.mutation.InsertCoordinator;
import org.hibernate.persister.entity.mutation.InsertCoordinatorStandard;
import org.hibernate.persister.entity.mutation.UpdateCoordinator;
import org.hibernate.persister.entity.mutation.UpdateCoordinatorStandard;
import org.jspecify.annotations.Nullable;

/** Writes rows of one concrete entity class with exactly the values given. */
final class RowWriter {

    /**
     * A row to write.
     *
     * @param state the values of its attributes, in Hibernate's order
     * @param stored the entity as the table has it; null for a new row
     */
    record Row(
            RowWriter writer,
            Object id,
            Object entity,
            @Nullable Object[] state,
            @Nullable Object stored) {}

    private final EntityPersister persister;
    private final InsertCoordinator inserts;
    private final UpdateCoordinator updates;
    private final int versionPosition;
    private final List<AttributeMapping> carried = new ArrayList<>();
    private final List<AttributeMapping> local = new ArrayList<>();
    private final List<AttributeMapping> generated = new ArrayList<>();
    private final List<AttributeMapping> cyclic = new ArrayList<>();
    private final List<PluralAttributeMapping> collections = new ArrayList<>();

    /** Attributes that are not among {@code carriedNames} belong to this app, and keep their values. */
    RowWriter(EntityPersister persister, Set<String> carriedNames) {
        this.persister = persister;
        EntityPersister plain = Ungenerated.of(persister);
        // Hibernate's temporal and audited entities have coordinators of their own, which must not be bypassed.
        boolean ordinary = persister.getInsertCoordinator() instanceof InsertCoordinatorStandard;
        this.inserts = ordinary
                ? new InsertCoordinatorStandard(plain, persister.getFactory())
                : persister.getInsertCoordinator();
        this.updates = ordinary && persister.getUpdateCoordinator() instanceof UpdateCoordinatorStandard
                ? new UpdateCoordinatorStandard(plain, persister.getFactory())
                : persister.getUpdateCoordinator();
        this.versionPosition = persister.isVersioned()
                ? persister.getVersionMapping().getVersionAttribute().getStateArrayPosition()
                : -1;
        persister.forEachAttributeMapping(attribute -> {
            boolean isCarried = carriedNames.contains(attribute.getAttributeName());
            if (attribute instanceof PluralAttributeMapping many) {
                if (isCarried && !many.getCollectionDescriptor().isInverse()) {
                    collections.add(many);
                }
            } else {
                (isCarried ? carried : local).add(attribute);
            }
            if (generatorOf(attribute) != null) {
                generated.add(attribute);
            }
            if (isCarried
                    && attribute.getAttributeMetadata().isNullable()
                    && ReferenceCycles.includes(attribute, persister)) {
                cyclic.add(attribute);
            }
        });
    }

    EntityPersister persister() {
        return persister;
    }

    List<PluralAttributeMapping> collections() {
        return collections;
    }

    /** Completes a bound document with what it cannot carry, and what it leaves to a generator. */
    Row prepare(Object id, Object entity, @Nullable Object stored, SharedSessionContractImplementor session) {
        Object[] state = persister.getValues(entity);
        EventType event = stored == null ? EventType.INSERT : EventType.UPDATE;
        if (stored != null) {
            local.forEach(attribute -> state[attribute.getStateArrayPosition()] = attribute.getValue(stored));
        }
        for (AttributeMapping attribute : generated) {
            int position = attribute.getStateArrayPosition();
            BeforeExecutionGenerator generator = generatorOf(attribute);
            if (generator != null && (state[position] == null || local.contains(attribute))) {
                Object current = stored == null ? null : attribute.getValue(stored);
                state[position] = generator.getEventTypes().contains(event)
                        ? generator.generate(session, entity, current, event)
                        : current;
            }
        }
        return new Row(this, id, entity, state, stored);
    }

    /** Whether the document has a lower version than the table. */
    @SuppressWarnings("unchecked")
    boolean isOlder(Row row) {
        return row.stored() != null
                && versionPosition >= 0
                && row.state()[versionPosition] instanceof Comparable<?> version
                && ((Comparable<Object>) version).compareTo(persister.getVersion(row.stored())) < 0;
    }

    /** Whether the row's own columns differ from the table's. */
    boolean differs(Row row, Object stored, SharedSessionContractImplementor session) {
        return carried.stream().anyMatch(attribute -> {
            int position = attribute.getStateArrayPosition();
            return persister.getPropertyTypes()[position].isDirty(
                    attribute.getValue(stored), row.state()[position], session);
        });
    }

    /** The row without those nullable references, on a cycle, that the test picks; null if it picks none. */
    @Nullable
    Row without(Row row, Predicate<Object> picks) {
        @Nullable Object[] state = null;
        for (AttributeMapping attribute : cyclic) {
            Object value = row.state()[attribute.getStateArrayPosition()];
            if (value != null && picks.test(value)) {
                state = state == null ? row.state().clone() : state;
                state[attribute.getStateArrayPosition()] = null;
            }
        }
        return state == null ? null : new Row(this, row.id(), row.entity(), state, row.stored());
    }

    boolean hasCycles() {
        return !cyclic.isEmpty();
    }

    void insert(Row row, SharedSessionContractImplementor session) {
        inserts.insert(row.entity(), row.id(), row.state(), session);
    }

    void update(Row row, SharedSessionContractImplementor session) {
        Object oldVersion = versionPosition < 0
                ? null
                : row.stored() == null ? row.state()[versionPosition] : persister.getVersion(row.stored());
        updates.update(row.entity(), row.id(), null, row.state(), oldVersion, null, null, false, session);
    }

    void delete(Row row, SharedSessionContractImplementor session) {
        persister.getDeleteCoordinator().delete(row.entity(), row.id(), persister.getVersion(row.entity()), session);
    }

    @SuppressWarnings("unchecked")
    static void insertElements(Row row, PluralAttributeMapping many, SharedSessionContractImplementor session) {
        Object elements = row.state()[many.getStateArrayPosition()];
        if (elements != null) {
            CollectionPersister table = many.getCollectionDescriptor();
            PersistentCollection<?> wrapped =
                    ((CollectionSemantics<Object, ?>) table.getCollectionSemantics()).wrap(elements, table, session);
            wrapped.setOwner(row.entity());
            table.recreate(wrapped, row.id(), session);
        }
    }

    private @Nullable BeforeExecutionGenerator generatorOf(AttributeMapping attribute) {
        Generator generator = attribute.getStateArrayPosition() == versionPosition
                ? persister.getVersionGenerator()
                : attribute.getGenerator();
        return generator instanceof BeforeExecutionGenerator before && !generator.generatedOnExecution()
                ? before
                : null;
    }
}
