package io.sleepsync.capture;

import io.sleepsync.store.Database;
import io.sleepsync.store.Key.Kind;
import io.sleepsync.store.SetupException;
import io.sleepsync.store.Sql;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.dao.DataAccessException;

/** Makes the triggers on the app's tables the ones that are wanted: one for each tracked table, or none. */
final class Triggers {

    enum Result {
        UNCHANGED,
        CHANGED,
        /** A table is missing or busy. */
        TRY_AGAIN
    }

    /** The DDL of one database. A trigger's name stands for its whole definition. */
    interface Syntax {

        /** Our triggers' names, in lower case, each with whether all of it is in place. */
        Map<String, Boolean> installed(Sql sql);

        void create(Sql sql, String name, TrackedTable table);

        void drop(Sql sql, String name);
    }

    private static final Log log = LogFactory.getLog(Triggers.class);
    private static final Pattern NAME = Pattern.compile("sleep_keys_(\\d+)_[0-9a-f]{8}");

    /** PostgreSQL's and H2's states for a missing right. */
    private static final Set<String> FORBIDDEN = Set.of("42501", "90040", "90096");

    private final Database database;
    private final Syntax syntax;
    private final boolean wanted;
    private final Map<String, TrackedTable> tables = new LinkedHashMap<>();
    private boolean warned;

    Triggers(Database database, List<TrackedTable> tracked, boolean wanted) {
        this.database = database;
        this.wanted = wanted;
        this.syntax = database.kind() == Database.Kind.H2
                ? new H2Triggers(database.schema())
                : new PostgresTriggers(database.schema());
        for (TrackedTable table : wanted ? tracked : List.<TrackedTable>of()) {
            String definition = List.of(database.schema(), table.name(), table.keyColumns(), table.path(), table.role())
                    .toString();
            String hash = UUID.nameUUIDFromBytes(definition.getBytes(StandardCharsets.UTF_8))
                    .toString()
                    .substring(0, 8);
            tables.put("sleep_keys_" + table.feed().id() + "_" + hash, table);
        }
    }

    /** What stands before the id in the key that a trigger records for an insert, update or delete. */
    static String keyPrefix(TrackedTable table, Kind write) {
        if (!table.path().isEmpty()) {
            return Kind.EMBEDDED.code() + table.path() + ":";
        }
        Kind kind = switch (table.role()) {
            case ENTITY -> write;
            case PART -> Kind.UPDATE;
            case REFERRER -> Kind.CHECK;
        };
        return String.valueOf(kind.code());
    }

    boolean wanted() {
        return wanted;
    }

    Result reconcile() {
        Map<String, Boolean> installed = database.read(syntax::installed);
        List<String> obsolete = obsolete(installed.keySet());
        List<String> missing = tables.keySet().stream()
                .filter(name -> !installed.getOrDefault(name, false))
                .toList();
        String current = "";
        try {
            for (String name : missing) {
                TrackedTable table = Objects.requireNonNull(tables.get(name));
                current = "created on table " + table.name() + " for "
                        + table.feed().name();
                database.write(sql -> syntax.create(sql, name, table));
            }
            for (String name : obsolete) {
                current = "removed (" + name + ")";
                database.write(sql -> syntax.drop(sql, name));
            }
        } catch (DataAccessException e) {
            if (FORBIDDEN.contains(Sql.stateOf(e))) {
                throw new SetupException(
                        "sleep.capture.triggers is " + wanted + ", but the app's database role lacks the right to have"
                                + " triggers " + current + ".",
                        "Start once with a role that owns the table and may create functions in schema "
                                + database.schema() + " (on H2, an admin), or set sleep.capture.triggers=" + !wanted
                                + ".",
                        e);
            }
            if (!warned) {
                warned = true;
                log.warn("Triggers could not yet be " + current + "; SLEEP goes on without, and will try again.", e);
            }
            return Result.TRY_AGAIN;
        }
        return missing.isEmpty() && obsolete.isEmpty() ? Result.UNCHANGED : Result.CHANGED;
    }

    /** The triggers of a feed that only another running instance knows are that instance's business. */
    private List<String> obsolete(Set<String> installed) {
        List<String> obsolete = new ArrayList<>();
        if (tables.keySet().containsAll(installed)) {
            return obsolete;
        }
        Set<Integer> foreign = new HashSet<>();
        if (wanted) {
            foreign.addAll(database.read(
                    sql -> sql.list("select distinct feed_id from sleep_instance", row -> row.getInt(1))));
            tables.values().forEach(table -> foreign.remove(table.feed().id()));
        }
        for (String name : installed) {
            Matcher ours = NAME.matcher(name);
            if (ours.matches() && !tables.containsKey(name) && !foreign.contains(Integer.valueOf(ours.group(1)))) {
                obsolete.add(name);
            }
        }
        return obsolete;
    }
}
