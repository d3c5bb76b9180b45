package io.sleepsync.benchmarks.rig;

import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.util.Assert;

/** One database, with a connection that passes no app, as another program's would. */
public final class Database implements AutoCloseable {

    final String name;
    final int port;
    final String url;
    final String user;

    private final SingleConnectionDataSource connection;
    private final JdbcTemplate jdbc;

    private Database(String name, int port, String url, String user) {
        this.name = name;
        this.port = port;
        this.url = url;
        this.user = user;
        this.connection = new SingleConnectionDataSource(url, user, "", true);
        this.jdbc = new JdbcTemplate(connection);
    }

    static Database postgres(int port, String name) {
        return new Database(name, port, "jdbc:postgresql://127.0.0.1:" + port + "/" + name, "postgres");
    }

    static Database h2(String name) {
        return new Database(name, 0, "jdbc:h2:mem:" + name + ";LOCK_TIMEOUT=10000", "sa");
    }

    public JdbcTemplate jdbc() {
        return jdbc;
    }

    /** The one number that a query gives; 0 for null. */
    public long number(String query, Object... parameters) {
        Long number = jdbc.queryForObject(query, Long.class, parameters);
        return number == null ? 0 : number;
    }

    /** Fails the scenario if work that was timed has not all been done. */
    public void expectRows(String table, long expected) {
        long found = number("select count(*) from " + table);
        Assert.state(found == expected, () -> table + " has " + found + " rows instead of " + expected);
    }

    @Override
    public void close() {
        connection.close();
    }
}
