package io.sleepsync.publish;

import io.sleepsync.store.Key;
import io.sleepsync.store.Key.Kind;
import io.sleepsync.store.PendingRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The keys that a round took, grouped by row and ordered by each row's last write. */
final class Writes {

    /** What is known to have happened to one row. */
    static final class Row {

        /** One element for each transaction that wrote the row. */
        final List<Kind> operations = new ArrayList<>(1);

        boolean onlyFoundByScan = true;

        private long lastTransaction;

        private void add(Kind kind, long transaction) {
            onlyFoundByScan &= kind == Kind.FOUND;
            if (!kind.isWrite()) {
                return;
            }
            // Triggers record each statement, where the journal wants each transaction.
            boolean sameTransaction = transaction != 0 && transaction == lastTransaction && !operations.isEmpty();
            Kind whole =
                    sameTransaction ? operations.remove(operations.size() - 1).then(kind) : kind;
            if (whole.isWrite()) {
                operations.add(whole);
            }
            lastTransaction = transaction;
        }
    }

    private final Map<String, Row> rows = new LinkedHashMap<>(64, 0.75f, true);
    private final Map<String, Set<String>> embedded = new HashMap<>();
    private boolean scanRequested;

    Writes(List<PendingRow> pending, DocumentSource source) {
        for (PendingRow pendingRow : pending) {
            for (Key key : pendingRow.decode()) {
                if (key.kind() == Kind.ORIGIN) {
                    continue;
                }
                if (key.kind() == Kind.EMBEDDED) {
                    String[] pathAndId = key.id().split(":", 2);
                    embedded.computeIfAbsent(pathAndId[0], path -> new HashSet<>())
                            .add(pathAndId[1]);
                    continue;
                }
                String id = key.kind() == Kind.SCAN ? null : source.normalize(key.id());
                if (id == null) {
                    scanRequested = true;
                } else {
                    row(id).add(key.kind(), pendingRow.transaction());
                }
            }
        }
    }

    /** Adds the rows that embed a written row; where they cannot be named, a scan will find them. */
    void addEmbedding(BiFunction<String, Set<String>, @Nullable List<String>> embedding) {
        embedded.forEach((path, ids) -> {
            List<String> owners = embedding.apply(path, ids);
            if (owners == null) {
                scanRequested = true;
            } else {
                owners.forEach(id -> row(id).add(Kind.CHECK, 0));
            }
        });
    }

    List<String> ids() {
        return new ArrayList<>(rows.keySet());
    }

    Row row(String id) {
        return rows.computeIfAbsent(id, unused -> new Row());
    }

    boolean scanRequested() {
        return scanRequested;
    }
}
