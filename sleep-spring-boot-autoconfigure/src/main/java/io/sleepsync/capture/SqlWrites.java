package io.sleepsync.capture;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a piece of SQL may write, wherever in it the writing stands: in a common table expression, a delta table or a
 * later statement. In doubt it names too much, which costs a scan and nothing else.
 */
final class SqlWrites {

    private static final Set<String> NO_TABLE_AFTER_UPDATE = Set.of("for", "key", "on");
    private static final Set<String> TRANSACTION_SETTINGS =
            Set.of("autocommit", "transaction", "transaction_read_only");
    private static final Set<String> FILLERS = Set.of(
            "into",
            "from",
            "table",
            "only",
            "ignore",
            "if",
            "exists",
            "(",
            "[",
            "materialized",
            "view",
            "concurrently");

    /** Plain names of the tables whose rows may be inserted or updated; those updated; those deleted from. */
    final Set<String> written = new HashSet<>();

    final Set<String> updated = new HashSet<>();
    final Set<String> deleted = new HashSet<>();

    /** Tables changed in a way that fires no row trigger. */
    final Set<String> reshaped = new HashSet<>();

    /** A procedure or script, which may write anything. */
    boolean anyTable;

    boolean changesSchema;

    /** It may commit or steer the transaction by itself, so the driver's commit and rollback do not tell all. */
    boolean mayCommit;

    private final List<String> words;

    SqlWrites(String sql) {
        this.words = SqlWords.of(sql);
        for (int i = 0; i < words.size(); i++) {
            String previous = word(i - 1);
            if (!previous.equals(".")) {
                readRowWrite(i, previous);
            }
            if (i == 0 || previous.equals(";") || previous.equals("{") || previous.equals("=")) {
                readCommand(i, previous.equals("="));
            }
        }
    }

    private void readRowWrite(int at, String previous) {
        switch (word(at)) {
            case "insert", "upsert" -> table(at + 1, List.of(written));
            case "merge" -> table(at + 1, List.of(written, updated, deleted));
            case "replace" -> {
                if (word(at + 1).equals("into")) {
                    table(at + 1, List.of(written, updated, deleted));
                }
            }
            case "update" -> {
                if (previous.equals("do") || word(at - 2).equals("duplicate")) {
                    // An insert that updates on a conflict.
                    updated.addAll(written);
                } else if (!NO_TABLE_AFTER_UPDATE.contains(previous)) {
                    table(at + 1, List.of(written, updated));
                }
            }
            case "delete" -> table(at + 1, List.of(written, deleted));
            default -> {}
        }
    }

    private void readCommand(int at, boolean afterAssignment) {
        String command = word(at);
        if (command.equals("call")) {
            anyTable |= !word(at + 1).equals("next");
        }
        if (afterAssignment) {
            return;
        }
        switch (command) {
            case "do", "exec", "execute", "runscript" -> anyTable = true;
            case "begin", "start", "commit", "end", "rollback", "abort" -> mayCommit = true;
            case "set" -> mayCommit |= Stream.of(word(at + 1), word(at + 2)).anyMatch(TRANSACTION_SETTINGS::contains);
            case "refresh" -> tables(at + 1);
            case "copy" -> {
                if (!word(at + 1).equals("(") && words.contains("from")) {
                    table(at + 1, List.of(written));
                }
            }
            case "truncate" -> {
                anyTable |= words.contains("cascade");
                tables(at + 1);
            }
            case "create", "alter", "drop" -> {
                mayCommit = true;
                if (word(at + 1).equals("table")) {
                    changesSchema = true;
                    tables(at + 1);
                }
            }
            default -> {}
        }
    }

    private void tables(int from) {
        mayCommit = true;
        int next = table(from, List.of(reshaped));
        while (word(next).equals(",")) {
            next = table(next + 1, List.of(reshaped));
        }
    }

    /** Adds the table named at this position to the sets, and returns the position after its name. */
    private int table(int from, List<Set<String>> sets) {
        int at = from;
        // H2's "top n" may stand before the table.
        if (word(at).equals("top")) {
            at += word(at + 1).equals("(") ? 4 : 2;
        }
        while (FILLERS.contains(word(at))) {
            at++;
        }
        while (word(at + 1).equals(".")) {
            at += 2;
        }
        // U&"…" spells a name in escapes.
        anyTable |= word(at + 1).equals("&");
        // Each word on the way may itself be a table's name.
        for (int i = from; i <= at; i++) {
            String name = SqlWords.unquoted(word(i));
            sets.forEach(set -> set.add(name));
        }
        return word(at + 1).equals("*") ? at + 2 : at + 1;
    }

    private String word(int at) {
        return at >= 0 && at < words.size() ? words.get(at) : "";
    }
}
