package io.sleepsync.jpa;

import io.sleepsync.capture.TrackedTable;
import io.sleepsync.capture.TrackedTable.Role;
import io.sleepsync.store.Feed;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.hibernate.metamodel.mapping.EntityIdentifierMapping;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.metamodel.mapping.ForeignKeyDescriptor;
import org.hibernate.metamodel.mapping.SelectableConsumer;
import org.hibernate.type.SqlTypes;
import org.jspecify.annotations.Nullable;

/** Lists the tables that a feed's documents are built from. */
final class TableMap {

    /** Column types that SQL prints as Java parses them. For any other, a trigger requests a scan. */
    private static final Set<Integer> PRINTABLE = Set.of(
            SqlTypes.BIGINT,
            SqlTypes.INTEGER,
            SqlTypes.SMALLINT,
            SqlTypes.VARCHAR,
            SqlTypes.NVARCHAR,
            SqlTypes.UUID,
            SqlTypes.DATE);

    private final Feed feed;
    private final Set<TrackedTable> tables = new LinkedHashSet<>();

    private TableMap(Feed feed) {
        this.feed = feed;
    }

    static List<TrackedTable> of(Feed feed, Node root) {
        TableMap map = new TableMap(feed);
        root.tree().forEach(map::add);
        // A @Subselect has a query where others have a table.
        return map.tables.stream()
                .filter(table -> !table.name().startsWith("("))
                .toList();
    }

    static List<String> tablesOf(EntityMappingType type) {
        List<String> names = new ArrayList<>();
        type.visitConstraintOrderedTables((table, key) -> names.add(table));
        return names;
    }

    private void add(Node node) {
        EntityMappingType type = node.type;
        boolean everyRowIsAnEntity = type.getSuperMappingType() == null
                && type.getSoftDeleteMapping() == null
                && !type.hasWhereRestrictions();
        type.visitConstraintOrderedTables((table, key) -> {
            boolean main = everyRowIsAnEntity
                    && table.equals(type.getIdentifierTableDetails().getTableName());
            add(node, table, key.get()::accept, main ? Role.ENTITY : Role.PART);
        });
        for (Attribute attribute : node.attributes) {
            boolean used = node.used.containsKey(attribute);
            if (attribute.isInverse() || attribute.isKeyedByTarget()) {
                if (used) {
                    add(node, attribute.foreignKey(), Role.REFERRER);
                }
            } else if (attribute.plural() != null) {
                add(node, attribute.foreignKey(), Role.PART);
            }
            EntityMappingType target = attribute.target();
            if (used && target != null && attribute.hidesTargets() && !attribute.isKeyedByTarget()) {
                tablesOf(target)
                        .forEach(table ->
                                tables.add(new TrackedTable(feed, table, List.of(), node.path(), Role.REFERRER)));
            }
        }
    }

    private interface Columns {
        void forEach(SelectableConsumer consumer);
    }

    private void add(Node node, ForeignKeyDescriptor key, Role role) {
        boolean toId = key.getTargetPart() instanceof EntityIdentifierMapping;
        add(node, key.getKeyTable(), toId ? key::visitKeySelectables : null, role);
    }

    private void add(Node node, String table, @Nullable Columns key, Role role) {
        List<String> columns = new ArrayList<>();
        if (key != null) {
            key.forEach((index, column) -> columns.add(column.getSelectionExpression()));
        }
        List<Integer> types = new ArrayList<>();
        node.type
                .getIdentifierMapping()
                .forEachJdbcType(
                        (index, column) -> types.add(column.getJdbcType().getDdlTypeCode()));
        List<Integer> order = node.ids instanceof IdCodec.Composite composite ? composite.positions() : List.of(0);
        boolean traceable = columns.size() == order.size() && PRINTABLE.containsAll(types);
        List<String> names = traceable ? order.stream().map(columns::get).toList() : List.of();
        tables.add(new TrackedTable(feed, table, names, node.path(), role));
    }
}
