package io.sleepsync.jpa;

import io.sleepsync.jpa.IncomingRows.Incoming;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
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
import tools.jackson.databind.JsonNode;

/** Writes rows of one concrete entity class with exactly the values given. */
final class RowWriter {

    /**
     * A row to write.
     *
     * @param state the values of its attributes, in Hibernate's order
     * @param stored the entity as the table has it; null for a new row
     * @param document what it was bound from; null for a row made from the table's own entity
     */
    record Row(
            RowWriter writer,
            Object id,
            Object entity,
            @Nullable Object[] state,
            @Nullable Object stored,
            @Nullable Supplier<JsonNode> document) {}

    private record Generated(AttributeMapping attribute, BeforeExecutionGenerator generator, boolean local) {}

    private final EntityPersister persister;
    private final InsertCoordinator inserts;
    private final UpdateCoordinator updates;
    private final int versionPosition;
    private final LocalAttributes local;
    private final MirroredColumns mirrors;
    private final GuardedColumns guarded;
    private final List<AttributeMapping> compared = new ArrayList<>();
    private final List<Generated> generated = new ArrayList<>();
    private final List<Attribute> cyclic = new ArrayList<>();
    /** The collections that this entity writes, and those of them that documents carry. */
    final List<Attribute> owned = new ArrayList<>();

    final List<Attribute> carried = new ArrayList<>();

    RowWriter(EntityPersister persister, DocumentBinder binder) {
        this.persister = persister;
        this.mirrors = new MirroredColumns(persister, binder);
        this.local = new LocalAttributes(persister, binder, mirrors);
        this.guarded = new GuardedColumns(persister, binder, mirrors);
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
            boolean isLocal = local.includes(new Attribute(persister, List.of(attribute)));
            BeforeExecutionGenerator generator = generatorOf(attribute);
            if (generator != null) {
                generated.add(new Generated(attribute, generator, isLocal));
            }
            if (!attribute.isPluralAttributeMapping() && !(isLocal && generator != null)) {
                compared.add(attribute);
            }
        });
        Attribute.of(persister).stream()
                .filter(attribute -> attribute.owner().equals(persister) && !attribute.isInverse())
                .forEach(this::classify);
    }

    private void classify(Attribute attribute) {
        if (attribute.plural() != null) {
            owned.add(attribute);
        }
        if (local.includes(attribute)) {
            return;
        }
        if (attribute.plural() != null) {
            carried.add(attribute);
        }
        if (attribute.mapping().getAttributeMetadata().isNullable() && ReferenceCycles.includes(attribute)) {
            cyclic.add(attribute);
        }
    }

    EntityPersister persister() {
        return persister;
    }

    MirroredColumns mirrors() {
        return mirrors;
    }

    GuardedColumns guarded() {
        return guarded;
    }

    boolean hasLocalColumns() {
        return local.hasColumns();
    }

    /** Completes a bound document with what it cannot carry, and what it leaves to a generator. */
    Row prepare(Incoming incoming, Object entity, @Nullable Object stored, SharedSessionContractImplementor session) {
        if (stored != null) {
            local.restore(entity, stored);
        }
        mirrors.fill(entity, incoming.fields(), session);
        Object[] state = persister.getValues(entity);
        EventType event = stored == null ? EventType.INSERT : EventType.UPDATE;
        for (Generated each : generated) {
            int position = each.attribute().getStateArrayPosition();
            if (state[position] == null || each.local()) {
                Object current = stored == null ? null : each.attribute().getValue(stored);
                state[position] = each.generator().getEventTypes().contains(event)
                        ? each.generator().generate(session, entity, current, event)
                        : current;
            }
        }
        return new Row(this, incoming.id(), entity, state, stored, incoming.fields());
    }

    @Nullable
    Object versionOf(Row row) {
        return versionPosition < 0 ? null : row.state()[versionPosition];
    }

    /** Whether the document has a lower version than the table. */
    @SuppressWarnings("unchecked")
    boolean isOlder(Row row) {
        return row.stored() != null
                && versionOf(row) instanceof Comparable<?> version
                && ((Comparable<Object>) version).compareTo(persister.getVersion(row.stored())) < 0;
    }

    /** Whether the row's own columns differ from the table's. */
    boolean differs(Row row, Object stored, SharedSessionContractImplementor session) {
        return compared.stream().anyMatch(attribute -> {
            int position = attribute.getStateArrayPosition();
            return persister.getPropertyTypes()[position].isDirty(
                    attribute.getValue(stored), row.state()[position], session);
        });
    }

    /** The row without those nullable references, on a cycle, that the test picks; null if it picks none. */
    @Nullable
    Row without(Row row, Predicate<Object> picks) {
        @Nullable Object[] state = null;
        for (Attribute attribute : cyclic) {
            Object value = attribute.in(row.state());
            if (value != null && picks.test(value)) {
                state = state == null ? row.state().clone() : state;
                int position = attribute.steps().get(0).getStateArrayPosition();
                state[position] = attribute.replacedIn(state[position], null);
            }
        }
        return state == null ? null : new Row(this, row.id(), row.entity(), state, row.stored(), row.document());
    }

    void insert(Row row, SharedSessionContractImplementor session) {
        inserts.insert(row.entity(), row.id(), row.state(), session);
    }

    void update(Row row, SharedSessionContractImplementor session) {
        Object oldVersion = row.stored() == null ? versionOf(row) : persister.getVersion(row.stored());
        updates.update(row.entity(), row.id(), null, row.state(), oldVersion, null, null, false, session);
    }

    void delete(Row row, SharedSessionContractImplementor session) {
        persister.getDeleteCoordinator().delete(row.entity(), row.id(), persister.getVersion(row.entity()), session);
    }

    @SuppressWarnings("unchecked")
    static void insertElements(Row row, Attribute many, SharedSessionContractImplementor session) {
        Object elements = many.in(row.state());
        if (elements != null) {
            CollectionPersister table = tableOf(many);
            PersistentCollection<?> wrapped =
                    ((CollectionSemantics<Object, ?>) table.getCollectionSemantics()).wrap(elements, table, session);
            wrapped.setOwner(row.entity());
            table.recreate(wrapped, row.id(), session);
        }
    }

    static void removeElements(Row row, Attribute many, SharedSessionContractImplementor session) {
        tableOf(many).remove(row.id(), session);
    }

    private static CollectionPersister tableOf(Attribute many) {
        return ((PluralAttributeMapping) many.mapping()).getCollectionDescriptor();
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
