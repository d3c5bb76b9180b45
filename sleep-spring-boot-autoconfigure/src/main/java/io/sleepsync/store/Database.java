package io.sleepsync.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;

/**
 * The app's database, seen from our tables. Each call borrows a connection of its own and returns it, whatever
 * transaction, isolation level or auto-commit setting the app uses.
 */
public final class Database {

    /** The databases that we run on. */
    public enum Kind {
        H2,
        POSTGRESQL
    }

    private static final Pattern OUR_TABLE = Pattern.compile("(?i)\\b(from|join|into|update|vacuum \\(.*\\)) (sleep_)");

    private final DataSource dataSource;
    private final DataSource unshared;
    private final Kind kind;
    private final Dialect dialect;
    private final String schema;
    private final boolean readCommittedByDefault;
    private final Map<String, String> qualified = new ConcurrentHashMap<>();

    private Database(DataSource dataSource, Connection connection, @Nullable String schema) throws SQLException {
        String product = connection.getMetaData().getDatabaseProductName();
        this.dataSource = dataSource;
        this.unshared = withoutAppTransactions(dataSource);
        this.kind = switch (product) {
            case "H2" -> Kind.H2;
            case "PostgreSQL" -> Kind.POSTGRESQL;
            default ->
                throw new SetupException(
                        "SLEEP runs on H2 and PostgreSQL, but the app's database is " + product + ".",
                        "Use one of these, or set sleep.enabled=false.");
        };
        this.dialect = kind == Kind.H2 ? new H2Dialect() : new PostgresDialect();
        this.schema = schema == null ? connection.getSchema() : Identifiers.stored(schema, connection.getMetaData());
        this.readCommittedByDefault = connection.getTransactionIsolation() == Connection.TRANSACTION_READ_COMMITTED;
    }

    /**
     * Makes sure that our tables are there.
     *
     * @param schema where they live, as written in SQL; null for the connection's own schema
     * @param migrate whether to create them, or only to check that somebody has
     */
    public static Database open(DataSource dataSource, @Nullable String schema, boolean migrate) {
        Database database;
        try (Connection connection = dataSource.getConnection()) {
            database = new Database(dataSource, connection, schema);
        } catch (SQLException e) {
            throw Sql.failure(e);
        }
        Migrations.prepare(database, migrate);
        new Pending(database).checkWritable();
        return database;
    }

    public Kind kind() {
        return kind;
    }

    public DataSource dataSource() {
        return dataSource;
    }

    /** The schema of our tables, as the database stores its name. */
    public String schema() {
        return schema;
    }

    Dialect dialect() {
        return dialect;
    }

    /** Runs statements that need not be atomic together, without the round trips of a transaction. */
    public <T extends @Nullable Object> T read(Function<Sql, T> work) {
        // Even a read at SERIALIZABLE can make the database abort the app's transactions.
        return readCommittedByDefault ? borrow(true, work) : transaction(work);
    }

    /** Runs a READ COMMITTED transaction, which the database ends if this instance freezes. */
    public <T extends @Nullable Object> T transaction(Function<Sql, T> work) {
        return transaction(false, sql -> {
            dialect.begin(sql, false);
            return work.apply(sql);
        });
    }

    public void write(Consumer<Sql> work) {
        transaction(sql -> {
            work.accept(sql);
            return true;
        });
    }

    /** Runs a transaction that sees one state of the database throughout. */
    public <T extends @Nullable Object> T snapshot(Function<Sql, T> work) {
        return transaction(true, sql -> {
            dialect.begin(sql, true);
            return work.apply(sql);
        });
    }

    /** Runs the app's code inside one of our transactions, which neither its writes nor its failed statements reach. */
    public <T extends @Nullable Object> T readOnly(Sql sql, Function<Connection, T> work) {
        dialect.beginReadOnly(sql);
        try {
            return work.apply(sql.connection());
        } finally {
            dialect.endReadOnly(sql);
        }
    }

    /** Reaches our tables inside somebody else's transaction. */
    public Sql on(Connection connection) {
        return new Sql(connection, dialect, text -> qualified.computeIfAbsent(text, this::qualify));
    }

    /** The work must start with {@link Dialect#begin} or {@link Dialect#beginRound}. */
    <T extends @Nullable Object> T transaction(boolean snapshot, Function<Sql, T> work) {
        return borrow(false, sql -> {
            Connection connection = sql.connection();
            try (Dialect.Restore ignored = dialect.isolate(connection, snapshot)) {
                try {
                    T result = work.apply(sql);
                    connection.commit();
                    return result;
                } catch (SQLException | RuntimeException | Error e) {
                    rollBack(connection, e);
                    throw e;
                }
            } catch (SQLException e) {
                throw Sql.failure(e);
            }
        });
    }

    <T extends @Nullable Object> T borrow(boolean autoCommit, Function<Sql, T> work) {
        try (Connection connection = unshared.getConnection()) {
            boolean poolSetting = connection.getAutoCommit();
            try (Dialect.Restore ignored = () -> connection.setAutoCommit(poolSetting)) {
                connection.setAutoCommit(autoCommit);
                return work.apply(on(connection));
            }
        } catch (SQLException e) {
            throw Sql.failure(e);
        }
    }

    /** Such a proxy would hand us the connection of the caller's transaction, which we would then commit. */
    private static DataSource withoutAppTransactions(DataSource dataSource) throws SQLException {
        return dataSource.isWrapperFor(TransactionAwareDataSourceProxy.class)
                ? Objects.requireNonNull(
                        dataSource.unwrap(TransactionAwareDataSourceProxy.class).getTargetDataSource())
                : dataSource;
    }

    private static void rollBack(Connection connection, Throwable reason) {
        try {
            connection.rollback();
        } catch (SQLException e) {
            reason.addSuppressed(e);
        }
    }

    /** The app may change a connection's search path, and must not lose a commit to that. */
    private String qualify(String text) {
        return OUR_TABLE.matcher(text).replaceAll("$1 " + Matcher.quoteReplacement(Identifiers.quote(schema)) + ".$2");
    }
}
