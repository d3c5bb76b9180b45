package io.sleepsync.faults;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.jdbc.core.JdbcTemplate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The rows that one consumer has built from a feed. It never repairs them, so whatever was skipped stays wrong. */
final class Copy {

    final String name;
    final String feed;

    private final Ledger ledger;
    private final Map<String, Map<String, String>> rows = new HashMap<>();
    private long cursor;

    Copy(String name, String feed, Ledger ledger) {
        this.name = name;
        this.feed = feed;
        this.ledger = ledger;
    }

    /** A table in the form of {@link #rows()}. */
    static Map<String, Map<String, String>> of(JdbcTemplate database, String table) {
        Map<String, Map<String, String>> rows = new HashMap<>();
        for (String text : database.queryForList("select to_json(t)::text from " + table + " t", String.class)) {
            JsonNode row = JsonMapper.shared().readTree(text.replace("kennel_id", "kennel"));
            rows.put(row.get("id").asString(), fields(row));
        }
        return rows;
    }

    static Map<String, String> fields(JsonNode document) {
        Map<String, String> fields = new TreeMap<>();
        document.forEachEntry((field, value) -> {
            if (!field.startsWith("_") && !value.isNull()) {
                fields.put(field, value.asString());
            }
        });
        return fields;
    }

    /** Takes a row of {@code _changes} or a subscriber's change, and returns the fields that its id had before. */
    synchronized Map<String, String> apply(JsonNode change) {
        long seq = change.get("seq").asLong();
        String id = change.get("id").asString();
        if (seq <= cursor) {
            violation("seq went back from " + cursor + " to " + seq);
        }
        cursor = seq;
        Map<String, String> fields = change.path("deleted").asBoolean(false) ? null : fields(change.get("doc"));
        ledger.saw(name, feed, seq, id, fields);
        return fields == null ? rows.remove(id) : rows.put(id, fields);
    }

    synchronized void moveTo(long lastSeq) {
        if (lastSeq < cursor) {
            violation("last_seq went back from " + cursor + " to " + lastSeq);
        }
        cursor = lastSeq;
    }

    synchronized void clear() {
        rows.clear();
        cursor = 0;
    }

    void violation(String what) {
        ledger.violation(name, what);
    }

    synchronized long cursor() {
        return cursor;
    }

    synchronized Map<String, Map<String, String>> rows() {
        return new HashMap<>(rows);
    }
}
