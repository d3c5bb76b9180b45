package io.sleepsync.capture;

import io.sleepsync.store.Identifiers;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A table's schema and name as the database stores them. */
record TableName(String schema, String name) {

    private static final Pattern PART = Pattern.compile("\"[^\"]*\"|[^.]+");

    static TableName of(String written, Connection connection) throws SQLException {
        List<String> parts =
                PART.matcher(written).results().map(MatchResult::group).toList();
        int last = parts.size() - 1;
        return new TableName(
                last == 0 ? connection.getSchema() : Identifiers.stored(parts.get(last - 1), connection.getMetaData()),
                Identifiers.stored(parts.get(last), connection.getMetaData()));
    }
}
