package io.sleepsync.store;

import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Locale;

/** Converts between names as SQL spells them and as the database stores them. */
public final class Identifiers {

    private Identifiers() {}

    public static String stored(String written, DatabaseMetaData database) throws SQLException {
        if (written.startsWith("\"") || written.startsWith("`")) {
            return written.substring(1, written.length() - 1).replace("\"\"", "\"");
        }
        if (database.storesUpperCaseIdentifiers()) {
            return written.toUpperCase(Locale.ROOT);
        }
        return database.storesLowerCaseIdentifiers() ? written.toLowerCase(Locale.ROOT) : written;
    }

    public static String quote(String stored) {
        return '"' + stored.replace("\"", "\"\"") + '"';
    }
}
