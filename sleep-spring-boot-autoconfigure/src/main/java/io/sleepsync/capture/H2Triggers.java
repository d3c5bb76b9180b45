package io.sleepsync.capture;

import io.sleepsync.store.Identifiers;
import io.sleepsync.store.Key.Kind;
import io.sleepsync.store.Sql;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.json.JsonMapper;

/** H2's triggers are Java classes without arguments, so each finds its instructions in its own comment. */
record H2Triggers(String schema) implements Triggers.Syntax {

    /** What an {@link H2KeyTrigger} records, and where. */
    record Instructions(
            String schema, int feedId, List<String> keyColumns, String onInsert, String onUpdate, String onDelete) {}

    @Override
    public Map<String, Boolean> installed(Sql sql) {
        return sql
                .list(
                        "select distinct lower(trigger_name), remarks is not null from information_schema.triggers"
                                + " where lower(trigger_name) like 'sleep_keys_%'",
                        row -> Map.entry(row.getString(1), row.getBoolean(2)))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    @Override
    public void create(Sql sql, String name, TrackedTable table) {
        Instructions instructions = new Instructions(
                schema,
                table.feed().id(),
                table.keyColumns().stream().map(TrackedTable::plain).toList(),
                Triggers.keyPrefix(table, Kind.INSERT),
                Triggers.keyPrefix(table, Kind.UPDATE),
                Triggers.keyPrefix(table, Kind.DELETE));
        // A trigger lives in its table's schema.
        String trigger = table.name().substring(0, table.name().lastIndexOf('.') + 1) + name;
        sql.execute("create trigger if not exists " + trigger + " after insert, update, delete on " + table.name()
                + " for each row call 'io.sleepsync.capture.H2KeyTrigger'");
        sql.execute(
                "comment on trigger " + trigger + " is ?", JsonMapper.shared().writeValueAsString(instructions));
    }

    @Override
    public void drop(Sql sql, String name) {
        for (String home : sql.list(
                "select distinct trigger_schema from information_schema.triggers where lower(trigger_name) = ?",
                row -> row.getString(1),
                name)) {
            sql.execute("drop trigger if exists " + Identifiers.quote(home) + "." + name);
        }
    }
}
