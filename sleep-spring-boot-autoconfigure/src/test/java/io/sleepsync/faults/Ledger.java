package io.sleepsync.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.springframework.jdbc.core.JdbcTemplate;

/** What all consumers together have seen, and the promises that it breaks. */
final class Ledger {

    private record Place(String feed, long seq) {}

    private final Map<Place, Integer> contents = new ConcurrentHashMap<>();
    private final Set<Long> stamps = ConcurrentHashMap.newKeySet();
    private final Queue<String> violations = new ConcurrentLinkedQueue<>();

    /** The fields are null for a tombstone. */
    void saw(String consumer, String feed, long seq, String id, Map<String, String> fields) {
        int content = Objects.hash(id, String.valueOf(fields));
        Integer earlier = contents.putIfAbsent(new Place(feed, seq), content);
        if (earlier != null && earlier != content) {
            violation(consumer, "seq " + seq + " was reused, for " + id + " " + fields);
        }
        if (id.startsWith("-")) {
            violation(consumer, "saw id " + id + ", whose insert was rolled back");
        }
        if (fields != null) {
            stamps.add(Long.valueOf(fields.get("stamp")));
        }
    }

    void violation(String consumer, String what) {
        violations.add(consumer + ": " + what);
    }

    int changes() {
        return contents.size();
    }

    void assertClean() {
        List<String> first = violations.stream().limit(10).toList();
        assertThat(first)
                .as("the first of %d broken promises", violations.size())
                .isEmpty();
    }

    void assertAllCommitted(JdbcTemplate database) {
        Set<Long> seen = new HashSet<>(stamps);
        database.queryForList("select stamp from committed", Long.class).forEach(seen::remove);
        assertThat(seen).as("transactions that were seen but never committed").isEmpty();
    }
}
