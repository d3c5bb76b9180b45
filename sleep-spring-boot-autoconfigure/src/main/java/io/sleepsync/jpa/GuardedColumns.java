package io.sleepsync.jpa;

import io.sleepsync.follow.Copy.Refused;
import io.sleepsync.jpa.RowWriter.Row;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.Generator;
import org.hibernate.metamodel.mapping.AttributeMapping;
import org.hibernate.metamodel.mapping.EmbeddableValuedModelPart;
import org.hibernate.metamodel.mapping.SelectableMapping;
import org.hibernate.metamodel.mapping.TableDetails;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.type.descriptor.java.JavaType;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The columns that Hibernate only inserts, or only updates. A copy needs both: a row can be edited before it first
 * arrives, and a delete and a new row under the same id can arrive as one update.
 */
final class GuardedColumns {

    private record Guarded(Attribute attribute, @Nullable DocumentField field, Map<String, TableDetails> tables) {}

    private record Cell(SelectableMapping column, @Nullable Object value) {}

    private final EntityPersister type;
    private final DocumentBinder binder;
    private final MirroredColumns mirrors;
    private final List<Guarded> notInserted = new ArrayList<>();
    private final List<Guarded> notUpdated = new ArrayList<>();

    GuardedColumns(EntityPersister type, DocumentBinder binder, MirroredColumns mirrors) {
        this.type = type;
        this.mirrors = mirrors;
        this.binder = binder;
        type.forEachAttributeMapping(mapping -> {
            int position = mapping.getStateArrayPosition();
            collect(
                    new Attribute(type, List.of(mapping)),
                    type.getPropertyInsertability()[position],
                    type.getPropertyUpdateability()[position]);
        });
    }

    /** The flags are those of the attribute as a whole; an immutable natural id has none on its columns. */
    private void collect(Attribute attribute, boolean insertable, boolean updatable) {
        AttributeMapping mapping = attribute.mapping();
        Generator generator = mapping.getGenerator();
        if (attribute.plural() != null
                || attribute.isInverse()
                || (generator != null && generator.generatedOnExecution())) {
            return;
        }
        if (mapping instanceof EmbeddableValuedModelPart embedded) {
            var inner = embedded.getEmbeddableTypeDescriptor();
            if (!embedded.isVirtual() && inner.getAggregateMapping() == null && !inner.isPolymorphic()) {
                inner.forEachAttributeMapping(part -> collect(attribute.then(part), insertable, updatable));
            }
            return;
        }
        Map<String, TableDetails> onlyUpdated = new LinkedHashMap<>();
        Map<String, TableDetails> onlyInserted = new LinkedHashMap<>();
        mapping.forEachSelectable((index, column) -> {
            boolean inserted = insertable && column.isInsertable();
            if (!column.isFormula() && inserted != (updatable && column.isUpdateable())) {
                TableDetails table = tableOf(column);
                if (table != null) {
                    (inserted ? onlyInserted : onlyUpdated).put(column.getSelectionExpression(), table);
                }
            }
        });
        if (!onlyUpdated.isEmpty()) {
            notInserted.add(new Guarded(attribute, DocumentField.of(attribute, binder), onlyUpdated));
        }
        if (!onlyInserted.isEmpty()) {
            notUpdated.add(new Guarded(attribute, DocumentField.of(attribute, binder), onlyInserted));
        }
    }

    /** Null for a column of the table's key, which the row's id has written. */
    private @Nullable TableDetails tableOf(SelectableMapping column) {
        String name = type.physicalTableNameForMutation(column);
        for (TableDetails table : type.getTableMappings()) {
            if (table.getTableName().equals(name)
                    && table.getKeyDetails().getKeyColumns().stream()
                            .noneMatch(key -> key.getColumnName().equals(column.getSelectionExpression()))) {
                return table;
            }
        }
        return null;
    }

    boolean areLeftOutOfInserts() {
        return !notInserted.isEmpty();
    }

    /**
     * What the row's insert left out. Columns that its document lacks keep the database's defaults, and so do those
     * that are right already, which may be computed ones that take no value.
     *
     * @param stored the entity as the insert left it; null if a restriction hides it
     */
    List<KeyedUpdate> afterInsert(Row row, @Nullable Object stored, SharedSessionContractImplementor session) {
        Updates updates = new Updates(row);
        for (Guarded each : notInserted) {
            // Not the value that a generator gave: at the source, the insert left that out too.
            boolean sent = each.attribute().get(row.entity()) != null;
            List<Cell> wanted = cells(each, sent ? each.attribute().in(row.state()) : null, session);
            if ((stored == null || differ(wanted, cells(each, each.attribute().get(stored), session)))
                    && updates.documentHas(each)) {
                updates.add(each, wanted);
            }
        }
        return updates.list();
    }

    /**
     * What the row's update left out. Columns that its document lacks keep their values.
     *
     * @param before gives an attribute's value in the table; null if the row is to be like a new one
     */
    List<KeyedUpdate> afterUpdate(
            Row row, @Nullable Function<Attribute, @Nullable Object> before, SharedSessionContractImplementor session) {
        if (notUpdated.isEmpty()) {
            return List.of();
        }
        Updates updates = new Updates(row);
        for (Guarded each : notUpdated) {
            List<Cell> wanted = cells(each, each.attribute().in(row.state()), session);
            if (before == null
                    || (differ(wanted, cells(each, before.apply(each.attribute()), session))
                            && updates.documentHas(each))) {
                updates.add(each, wanted);
            }
        }
        return updates.list();
    }

    /** Throws {@link Refused} if a value belongs in a secondary table's row that Hibernate has not inserted. */
    static void write(List<KeyedUpdate> updates, SharedSessionContractImplementor session) {
        for (KeyedUpdate missed : KeyedUpdate.run(updates, session)) {
            if (missed.setsAValue()) {
                throw new Refused("There is no row for \"" + missed.sql() + "\". Let the entity both insert and"
                        + " update that column.");
            }
        }
    }

    private static List<Cell> cells(Guarded guarded, @Nullable Object value, SharedSessionContractImplementor session) {
        List<Cell> cells = new ArrayList<>();
        guarded.attribute()
                .mapping()
                .decompose(value, (index, part, column) -> cells.add(new Cell(column, part)), session);
        return cells;
    }

    @SuppressWarnings("unchecked")
    private static boolean differ(List<Cell> some, List<Cell> others) {
        for (int i = 0; i < some.size(); i++) {
            var type = (JavaType<Object>) some.get(i).column().getJdbcMapping().getJdbcJavaType();
            Object one = some.get(i).value();
            Object other = others.get(i).value();
            if ((one == null || other == null) ? !Objects.equals(one, other) : !type.areEqual(one, other)) {
                return true;
            }
        }
        return false;
    }

    /** One row's updates, one for each table. */
    private final class Updates {

        private final Row row;
        private final Map<TableDetails, KeyedUpdate> byTable = new LinkedHashMap<>();

        Updates(Row row) {
            this.row = row;
        }

        boolean documentHas(Guarded guarded) {
            Supplier<JsonNode> document = row.document();
            return document == null
                    || (guarded.field() != null && guarded.field().isIn(document.get()))
                    || mirrors.fills(guarded.attribute(), document);
        }

        void add(Guarded guarded, List<Cell> cells) {
            for (Cell cell : cells) {
                SelectableMapping column = cell.column();
                TableDetails table = guarded.tables().get(column.getSelectionExpression());
                if (table != null && (cell.value() != null || column.isNullable())) {
                    byTable.computeIfAbsent(table, key -> new KeyedUpdate(key, row.id()))
                            .set(
                                    column.getSelectionExpression(),
                                    column.getWriteExpression(),
                                    column.getJdbcMapping(),
                                    cell.value());
                }
            }
        }

        List<KeyedUpdate> list() {
            return List.copyOf(byTable.values());
        }
    }
}
