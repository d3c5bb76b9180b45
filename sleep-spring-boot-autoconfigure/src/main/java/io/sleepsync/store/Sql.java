package io.sleepsync.store;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.UncategorizedSQLException;

/**
 * Runs statements on one connection, with our tables' names qualified by their schema. It stays clear of Spring's
 * thread-bound transactions, which belong to the app.
 */
public final class Sql {

    /** Reads the current row. */
    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    /** Works on a prepared statement whose parameters are set. */
    interface StatementWork<T> {
        T run(PreparedStatement statement) throws SQLException;
    }

    private final Connection connection;
    private final Dialect dialect;
    private final UnaryOperator<String> qualifier;

    Sql(Connection connection, Dialect dialect, UnaryOperator<String> qualifier) {
        this.dialect = dialect;
        this.connection = connection;
        this.qualifier = qualifier;
    }

    public Connection connection() {
        return connection;
    }

    int update(String text, @Nullable Object... parameters) {
        return run(text, PreparedStatement::executeUpdate, parameters);
    }

    /** Runs statements whose results do not matter. */
    public void execute(String text, @Nullable Object... parameters) {
        run(text, PreparedStatement::execute, parameters);
    }

    public <T> List<T> list(String text, RowReader<T> reader, @Nullable Object... parameters) {
        return run(text, statement -> rows(statement.executeQuery(), reader), parameters);
    }

    /** As {@link #list}, for a few rows of a large table in the order of an index. */
    <T> List<T> page(String text, RowReader<T> reader, @Nullable Object... parameters) {
        return readPage(text, result -> rows(result, reader), parameters);
    }

    <T> T readPage(String text, RowReader<T> readAll, @Nullable Object... parameters) {
        return dialect.queryInIndexOrder(this, text, readAll, parameters);
    }

    public <T> Optional<T> first(String text, RowReader<T> reader, @Nullable Object... parameters) {
        return list(text, reader, parameters).stream().findFirst();
    }

    /** The first column of a query that always gives one row; 0 for SQL's null. */
    public long number(String text, @Nullable Object... parameters) {
        return first(text, row -> row.getLong(1), parameters).orElseThrow();
    }

    void batch(String text, List<@Nullable Object[]> rows) {
        if (rows.isEmpty()) {
            return;
        }
        run(text, statement -> {
            for (@Nullable Object[] row : rows) {
                bind(statement, row);
                statement.addBatch();
            }
            return statement.executeBatch();
        });
    }

    <T> T run(String text, StatementWork<T> work, @Nullable Object... parameters) {
        try (PreparedStatement statement = connection.prepareStatement(qualifier.apply(text))) {
            bind(statement, parameters);
            return work.run(statement);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    static <T> List<T> rows(ResultSet result, RowReader<T> reader) throws SQLException {
        List<T> rows = new ArrayList<>();
        while (result.next()) {
            rows.add(reader.read(result));
        }
        return rows;
    }

    public static UncategorizedSQLException failure(SQLException cause) {
        return new UncategorizedSQLException("SLEEP's statement", null, cause);
    }

    /** The SQL state behind a failure; empty if it is not the database's. */
    public static String stateOf(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SQLException sql && sql.getSQLState() != null) {
                return sql.getSQLState();
            }
        }
        return "";
    }

    private static void bind(PreparedStatement statement, @Nullable Object[] parameters) throws SQLException {
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
    }
}
