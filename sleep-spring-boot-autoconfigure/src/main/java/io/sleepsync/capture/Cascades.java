package io.sleepsync.capture;

import io.sleepsync.store.Feed;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * The feeds that the database's own foreign keys change when a table is written, by the table's plain name.
 *
 * @param onKeyUpdate when a primary key is updated
 * @param onUpdate when some other referenced column is
 */
record Cascades(Map<String, Set<Feed>> onDelete, Map<String, Set<Feed>> onKeyUpdate, Map<String, Set<Feed>> onUpdate) {

    /** One column of a foreign key. */
    private record Reference(String column, TableName parent, String parentColumn, int onDelete, int onUpdate) {}

    static Cascades read(Connection connection, List<TrackedTable> tables) throws SQLException {
        Cascades cascades = new Cascades(new HashMap<>(), new HashMap<>(), new HashMap<>());
        Map<TableName, List<Reference>> known = new HashMap<>();
        for (TrackedTable table : tables) {
            for (Reference reference : references(connection, TableName.of(table.name(), connection), known)) {
                if (acts(reference.onUpdate())) {
                    boolean primary = isPrimaryKey(connection, reference.parent(), reference.parentColumn());
                    add(primary ? cascades.onKeyUpdate : cascades.onUpdate, reference.parent(), table.feed());
                }
                if (acts(reference.onDelete()) && !leadsToOwner(reference, table, tables)) {
                    cascades.addDeleting(connection, reference.parent(), table.feed(), known, new HashSet<>());
                }
            }
        }
        return cascades;
    }

    /** Adds the table, and each whose deletes cascade into it. */
    private void addDeleting(
            Connection connection,
            TableName table,
            Feed feed,
            Map<TableName, List<Reference>> known,
            Set<TableName> seen)
            throws SQLException {
        if (seen.add(table)) {
            add(onDelete, table, feed);
            for (Reference reference : references(connection, table, known)) {
                if (reference.onDelete() == DatabaseMetaData.importedKeyCascade) {
                    addDeleting(connection, reference.parent(), feed, known, seen);
                }
            }
        }
    }

    /** Rows that go with the very entity that they belong to need no scan: its own delete is recorded. */
    private static boolean leadsToOwner(Reference reference, TrackedTable table, List<TrackedTable> all) {
        return table.role() != TrackedTable.Role.ENTITY
                && table.keyColumns().stream().map(TrackedTable::plain).anyMatch(reference.column()::equalsIgnoreCase)
                && all.stream()
                        .anyMatch(other -> other.feed().equals(table.feed())
                                && other.path().equals(table.path())
                                && other.plainName()
                                        .equalsIgnoreCase(reference.parent().name()));
    }

    private static List<Reference> references(
            Connection connection, TableName table, Map<TableName, List<Reference>> known) throws SQLException {
        List<Reference> references = known.get(table);
        if (references == null) {
            references = new ArrayList<>();
            try (ResultSet row = connection.getMetaData().getImportedKeys(null, table.schema(), table.name())) {
                while (row.next()) {
                    references.add(new Reference(
                            row.getString("FKCOLUMN_NAME"),
                            new TableName(row.getString("PKTABLE_SCHEM"), row.getString("PKTABLE_NAME")),
                            row.getString("PKCOLUMN_NAME"),
                            row.getInt("DELETE_RULE"),
                            row.getInt("UPDATE_RULE")));
                }
            }
            known.put(table, references);
        }
        return references;
    }

    private static boolean isPrimaryKey(Connection connection, TableName table, String column) throws SQLException {
        try (ResultSet row = connection.getMetaData().getPrimaryKeys(null, table.schema(), table.name())) {
            while (row.next()) {
                if (row.getString("COLUMN_NAME").equals(column)) {
                    return true;
                }
            }
            return false;
        }
    }

    private static boolean acts(int rule) {
        return rule != DatabaseMetaData.importedKeyNoAction && rule != DatabaseMetaData.importedKeyRestrict;
    }

    private static void add(Map<String, Set<Feed>> feedsByTable, TableName table, Feed feed) {
        feedsByTable
                .computeIfAbsent(table.name().toLowerCase(Locale.ROOT), name -> new HashSet<>())
                .add(feed);
    }
}
