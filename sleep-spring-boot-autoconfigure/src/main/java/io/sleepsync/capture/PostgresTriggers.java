package io.sleepsync.capture;

import io.sleepsync.store.Identifiers;
import io.sleepsync.store.Key.Kind;
import io.sleepsync.store.PendingRow;
import io.sleepsync.store.Sql;
import java.util.Map;
import java.util.stream.Collectors;

/** A function and four statement-level triggers, so that a bulk write adds one pending row per thousand keys. */
record PostgresTriggers(String schema) implements Triggers.Syntax {

    /** Waiting for a busy table would hold up every writer that queues behind us. */
    private static final String BRIEF_LOCK_WAIT = "set local lock_timeout = '500ms'; ";

    private static final String CREATE = """
            create function %1$s() returns trigger language plpgsql security definer set search_path = pg_catalog as $sleep$
            begin
              if tg_op = 'INSERT' then %4$s;
              elsif tg_op = 'UPDATE' then %5$s;
              elsif tg_op = 'DELETE' then %6$s;
              else %7$s;
              end if;
              return null;
            end $sleep$;
            create trigger %2$s_i after insert on %3$s referencing new table as new_rows
              for each statement execute function %1$s();
            create trigger %2$s_u after update on %3$s referencing old table as old_rows new table as new_rows
              for each statement execute function %1$s();
            create trigger %2$s_d after delete on %3$s referencing old table as old_rows
              for each statement execute function %1$s();
            create trigger %2$s_t after truncate on %3$s for each statement execute function %1$s();
            revoke all on function %1$s() from public""";

    @Override
    public Map<String, Boolean> installed(Sql sql) {
        return sql
                .list(
                        "select proname, (select count(*) from pg_trigger where tgfoid = p.oid) >= 4 from pg_proc p"
                                + " join pg_namespace n on n.oid = pronamespace"
                                + " where nspname = ? and proname like 'sleep\\_keys\\_%'",
                        row -> Map.entry(row.getString(1), row.getBoolean(2)), schema)
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    @Override
    public void create(Sql sql, String name, TrackedTable table) {
        drop(sql, name);
        sql.execute(CREATE.formatted(
                function(name),
                name,
                table.name(),
                record(table, Kind.INSERT, keys(table, "new_rows")),
                record(table, Kind.UPDATE, keys(table, "old_rows") + " union " + keys(table, "new_rows")),
                record(table, Kind.DELETE, keys(table, "old_rows")),
                requestScan(table)));
    }

    @Override
    public void drop(Sql sql, String name) {
        sql.execute(BRIEF_LOCK_WAIT + "drop function if exists " + function(name) + "() cascade");
    }

    private String function(String name) {
        return Identifiers.quote(schema) + "." + name;
    }

    private static String keys(TrackedTable table, String rows) {
        String columns = String.join(", ", table.keyColumns());
        String key = table.keyColumns().size() == 1 ? columns : "json_build_array(" + columns + ")";
        return "select distinct " + key + "::text as k from " + rows + " where (" + columns + ") is not null";
    }

    private static String record(TrackedTable table, Kind write, String keys) {
        if (table.keyColumns().isEmpty()) {
            return requestScan(table);
        }
        return "insert into sleep_pending (feed_id, key_count, doc_keys) select "
                + table.feed().id()
                + ", count(*), json_agg('" + Triggers.keyPrefix(table, write) + "' || k)::text"
                + " from (select k, row_number() over () - 1 as n from (" + keys + ") a) b group by n / "
                + PendingRow.MAX_KEYS;
    }

    private static String requestScan(TrackedTable table) {
        return "insert into sleep_pending (feed_id, key_count, doc_keys) values ("
                + table.feed().id() + ", 1, '[\"" + Kind.SCAN.code() + "\"]')";
    }
}
