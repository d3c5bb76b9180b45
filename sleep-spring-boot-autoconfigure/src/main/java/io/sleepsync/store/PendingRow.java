package io.sleepsync.store;

import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.json.JsonMapper;

/**
 * Keys that one transaction recorded for one feed. They share a row because rows, not bytes, cost the writer time.
 *
 * @param id orders the rows; 0 until stored
 * @param keys a JSON array of {@linkplain Key#encoded() encoded keys}
 */
public record PendingRow(long id, int feedId, int keyCount, String keys) {

    /** Bounds a row, and with it the memory of a round. */
    public static final int MAX_KEYS = 1000;

    public static List<PendingRow> of(int feedId, List<Key> keys) {
        List<PendingRow> rows = new ArrayList<>();
        for (int from = 0; from < keys.size(); from += MAX_KEYS) {
            String[] encoded = new String[Math.min(MAX_KEYS, keys.size() - from)];
            for (int i = 0; i < encoded.length; i++) {
                encoded[i] = keys.get(from + i).encoded();
            }
            rows.add(new PendingRow(
                    0, feedId, encoded.length, JsonMapper.shared().writeValueAsString(encoded)));
        }
        return rows;
    }

    List<Key> decode() {
        List<Key> decoded = new ArrayList<>(keyCount);
        for (String key : JsonMapper.shared().readValue(keys, String[].class)) {
            decoded.add(Key.decode(key));
        }
        return decoded;
    }
}
