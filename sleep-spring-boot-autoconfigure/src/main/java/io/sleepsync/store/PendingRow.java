package io.sleepsync.store;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.json.JsonMapper;

/**
 * Keys that one transaction recorded for one feed. They share a row because rows, not bytes, cost the writer time.
 *
 * @param id orders the rows; 0 until stored
 * @param transaction tells which rows were written together; 0 if that is not known
 * @param keys a JSON array of {@linkplain Key#encoded() encoded keys}
 */
public record PendingRow(long id, long transaction, int feedId, int keyCount, String keys) {

    /** Bounds a row, and with it the memory of a round. */
    public static final int MAX_KEYS = 1000;

    static final String COLUMNS = "id, tx, feed_id, key_count, doc_keys";

    public static List<PendingRow> of(int feedId, List<Key> keys) {
        List<PendingRow> rows = new ArrayList<>();
        for (int from = 0; from < keys.size(); from += MAX_KEYS) {
            String[] encoded = new String[Math.min(MAX_KEYS, keys.size() - from)];
            for (int i = 0; i < encoded.length; i++) {
                encoded[i] = keys.get(from + i).encoded();
            }
            rows.add(new PendingRow(
                    0, 0, feedId, encoded.length, JsonMapper.shared().writeValueAsString(encoded)));
        }
        return rows;
    }

    static PendingRow read(ResultSet row) throws SQLException {
        return new PendingRow(row.getLong(1), row.getLong(2), row.getInt(3), row.getInt(4), row.getString(5));
    }

    public List<Key> decode() {
        List<Key> decoded = new ArrayList<>(keyCount);
        for (String key : JsonMapper.shared().readValue(keys, String[].class)) {
            decoded.add(Key.decode(key));
        }
        return decoded;
    }
}
