package io.sleepsync.store;

import java.sql.Connection;

/** A transaction that does our work on a connection of Hibernate's. */
public final class BorrowedTransaction {

    private BorrowedTransaction() {}

    /** Runs first in it, so that the database ends it, and frees its rows, if this instance freezes. */
    public static Sql begin(Database database, Connection connection) {
        Sql sql = database.on(connection);
        database.dialect().begin(sql, false);
        return sql;
    }
}
