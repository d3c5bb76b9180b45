package io.sleepsync.jpa;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import org.hibernate.engine.jdbc.spi.JdbcCoordinator;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.metamodel.mapping.JdbcMapping;
import org.hibernate.metamodel.mapping.TableDetails;
import org.jspecify.annotations.Nullable;

/** An update of one row of one table, for columns that Hibernate's own statements leave out. */
final class KeyedUpdate {

    private record Parameter(JdbcMapping type, @Nullable Object value) {}

    private final TableDetails table;
    private final Object id;
    private final List<String> assignments = new ArrayList<>();
    private final List<Parameter> parameters = new ArrayList<>();

    KeyedUpdate(TableDetails table, Object id) {
        this.table = table;
        this.id = id;
    }

    void set(String column, String expression) {
        assignments.add(column + " = " + expression);
    }

    /** The expression has one parameter, and the value is as JDBC takes it. */
    void set(String column, String expression, JdbcMapping type, @Nullable Object value) {
        set(column, expression);
        parameters.add(new Parameter(type, value));
    }

    boolean setsAValue() {
        return parameters.stream().anyMatch(parameter -> parameter.value() != null);
    }

    /** Runs like statements as one batch, after Hibernate's. Returns the updates that found no row. */
    static List<KeyedUpdate> run(List<KeyedUpdate> updates, SharedSessionContractImplementor session) {
        List<KeyedUpdate> missed = new ArrayList<>();
        updates.stream()
                .collect(Collectors.groupingBy(KeyedUpdate::sql, LinkedHashMap::new, Collectors.toList()))
                .forEach((sql, alike) -> {
                    int[] counts = session.doReturningWork(connection -> execute(sql, alike, session));
                    for (int i = 0; i < counts.length; i++) {
                        if (counts[i] == 0) {
                            missed.add(alike.get(i));
                        }
                    }
                });
        return missed;
    }

    /** Without an assignment, it only finds the row. */
    String sql() {
        List<String> keys = table.getKeyDetails().getKeyColumns().stream()
                .map(TableDetails.KeyColumn::getColumnName)
                .toList();
        return "update " + table.getTableName() + " set "
                + (assignments.isEmpty() ? keys.get(0) + " = " + keys.get(0) : String.join(", ", assignments))
                + " where " + String.join(" = ? and ", keys) + " = ?";
    }

    private static int[] execute(String sql, List<KeyedUpdate> alike, SharedSessionContractImplementor session)
            throws SQLException {
        JdbcCoordinator jdbc = session.getJdbcCoordinator();
        jdbc.executeBatch();
        // Prepared as an entity's write, so that capture waits for the row's event and asks for no scan.
        PreparedStatement statement = jdbc.getMutationStatementPreparer().prepareStatement(sql, false);
        try {
            for (KeyedUpdate update : alike) {
                update.bind(statement, session);
                statement.addBatch();
            }
            return statement.executeBatch();
        } finally {
            jdbc.getLogicalConnection().getResourceRegistry().release(statement);
        }
    }

    @SuppressWarnings("unchecked")
    private void bind(PreparedStatement statement, SharedSessionContractImplementor session) throws SQLException {
        List<Parameter> all = new ArrayList<>(parameters);
        table.getKeyDetails()
                .breakDownKeyJdbcValues(
                        id, (value, column) -> all.add(new Parameter(column.getJdbcMapping(), value)), session);
        for (int i = 0; i < all.size(); i++) {
            all.get(i).type().getJdbcValueBinder().bind(statement, all.get(i).value(), i + 1, session);
        }
    }
}
