package io.sleepsync.capture;

import io.sleepsync.store.Database;
import io.sleepsync.store.Feed;
import io.sleepsync.store.Key.Kind;
import io.sleepsync.store.SetupException;
import io.sleepsync.store.Sql;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.dao.DataAccessException;

/** Makes the triggers on the app's tables the ones that are wanted: one for each tracked table, or none. */
final class Triggers {

    /**
     * What came of a look at the triggers.
     *
     * @param covered the feeds of which every table has its trigger
     * @param tryAgain whether a table was missing or busy
     */
    record Result(Set<Feed> covered, boolean changed, boolean tryAgain) {}

    /** The DDL of one database. A trigger's name stands for its whole definition. */
    interface Syntax {

        /** Our triggers' names, in lower case, each with whether all of it is in place. */
        Map<String, Boolean> installed(Sql sql);

        void create(Sql sql, String name, TrackedTable table);

        void drop(Sql sql, String name);
    }

    private enum Outcome {
        DONE,
        LATER,
        NEVER
    }

    private static final Log log = LogFactory.getLog(Triggers.class);
    private static final Pattern NAME = Pattern.compile("sleep_keys_(\\d+)_[0-9a-f]{8}");

    /** PostgreSQL's and H2's states for a missing right. */
    private static final Set<String> FORBIDDEN = Set.of("42501", "90040", "90096");

    private static final String NO_PLAIN_TABLE = "42809";

    private final Database database;
    private final Syntax syntax;
    private final boolean wanted;
    private final Map<String, TrackedTable> tables = new LinkedHashMap<>();
    private final Set<String> impossible = new HashSet<>();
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

    Result reconcile() {
        Map<String, Boolean> installed = database.read(syntax::installed);
        Set<Feed> covered = tables.values().stream().map(TrackedTable::feed).collect(Collectors.toSet());
        List<Outcome> outcomes = new ArrayList<>();
        tables.forEach((name, table) -> {
            if (!installed.getOrDefault(name, false)) {
                Outcome outcome = impossible.contains(name)
                        ? Outcome.NEVER
                        : attempt(
                                name,
                                "created on table " + table.name() + " for "
                                        + table.feed().name(),
                                sql -> syntax.create(sql, name, table));
                outcomes.add(outcome);
                if (outcome != Outcome.DONE) {
                    covered.remove(table.feed());
                }
            }
        });
        // An old trigger stays until the one that replaces it is in place.
        if (!outcomes.contains(Outcome.LATER)) {
            for (String name : obsolete(installed.keySet())) {
                outcomes.add(attempt(name, "removed (" + name + ")", sql -> syntax.drop(sql, name)));
            }
        }
        return new Result(covered, outcomes.contains(Outcome.DONE), outcomes.contains(Outcome.LATER));
    }

    private Outcome attempt(String name, String what, Consumer<Sql> ddl) {
        try {
            database.write(ddl);
            return Outcome.DONE;
        } catch (DataAccessException e) {
            if (FORBIDDEN.contains(Sql.stateOf(e))) {
                throw new SetupException(
                        "sleep.capture.triggers is " + wanted + ", but the app's database role lacks the right to have"
                                + " triggers " + what + ".",
                        "Start once with a role that owns the table and may create functions in schema "
                                + database.schema() + " (on H2, an admin), or set sleep.capture.triggers=" + !wanted
                                + ".",
                        e);
            }
            if (Sql.stateOf(e).equals(NO_PLAIN_TABLE)) {
                impossible.add(name);
                log.info("Triggers cannot be " + what + ", which is a view or a foreign table. It goes without.");
                return Outcome.NEVER;
            }
            if (!warned) {
                warned = true;
                log.warn("Triggers could not yet be " + what + "; SLEEP goes on without, and will try again.", e);
            }
            return Outcome.LATER;
        }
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
