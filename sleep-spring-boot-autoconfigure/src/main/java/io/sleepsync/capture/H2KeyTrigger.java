package io.sleepsync.capture;

import io.sleepsync.capture.H2Triggers.Instructions;
import io.sleepsync.store.Identifiers;
import io.sleepsync.store.Key;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.h2.tools.TriggerAdapter;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Records the key of each written row. Databases store this class's name, so it must not change. */
public final class H2KeyTrigger extends TriggerAdapter {

    private volatile @Nullable Instructions known;

    @Override
    public void fire(Connection connection, @Nullable ResultSet before, @Nullable ResultSet after) throws SQLException {
        Instructions instructions = known == null ? readInstructions(connection) : known;
        if (instructions == null) {
            // Still being installed. The scan that follows the installation covers this write.
            return;
        }
        known = instructions;
        String prefix = before == null
                ? instructions.onInsert()
                : after == null ? instructions.onDelete() : instructions.onUpdate();
        Set<String> keys = new LinkedHashSet<>();
        addKey(keys, prefix, instructions.keyColumns(), before);
        addKey(keys, prefix, instructions.keyColumns(), after);
        if (keys.isEmpty()) {
            return;
        }
        try (PreparedStatement insert =
                connection.prepareStatement("insert into " + Identifiers.quote(instructions.schema())
                        + ".sleep_pending (feed_id, key_count, doc_keys) values (?, ?, ?)")) {
            insert.setInt(1, instructions.feedId());
            insert.setInt(2, keys.size());
            insert.setString(3, JsonMapper.shared().writeValueAsString(keys));
            insert.executeUpdate();
        }
    }

    private static void addKey(Set<String> keys, String prefix, List<String> columns, @Nullable ResultSet row)
            throws SQLException {
        if (row == null) {
            return;
        }
        List<String> values = new ArrayList<>();
        for (String column : columns) {
            values.add(row.getString(column));
        }
        if (values.isEmpty()) {
            keys.add(String.valueOf(Key.Kind.SCAN.code()));
        } else if (!values.contains(null)) {
            keys.add(prefix
                    + (values.size() == 1 ? values.get(0) : JsonMapper.shared().writeValueAsString(values)));
        }
    }

    private @Nullable Instructions readInstructions(Connection connection) throws SQLException {
        try (PreparedStatement query = connection.prepareStatement(
                "select remarks from information_schema.triggers where trigger_schema = ? and trigger_name = ?")) {
            query.setString(1, schemaName);
            query.setString(2, triggerName);
            ResultSet row = query.executeQuery();
            String comment = row.next() ? row.getString(1) : null;
            return comment == null ? null : JsonMapper.shared().readValue(comment, Instructions.class);
        }
    }
}
