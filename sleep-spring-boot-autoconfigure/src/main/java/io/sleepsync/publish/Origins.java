package io.sleepsync.publish;

import io.sleepsync.store.Key;
import io.sleepsync.store.Key.Kind;
import io.sleepsync.store.PendingRow;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows whose last write was a replication's, with the logs that it has come through. */
final class Origins {

    private final DocumentSource source;
    private final Map<String, String> byId = new HashMap<>();

    Origins(DocumentSource source) {
        this.source = source;
    }

    /** Takes keys in their order. A scan's key says nothing: it may have found the replication's own write. */
    void read(List<PendingRow> pending) {
        for (PendingRow row : pending) {
            for (Key key : row.decode()) {
                if (key.kind() == Kind.ORIGIN) {
                    String[] originAndId = key.id().split(":", 2);
                    byId.put(originAndId[1], originAndId[0]);
                } else if (key.kind().isWrite() && key.kind() != Kind.SAVE && !byId.isEmpty()) {
                    byId.remove(source.normalize(key.id()));
                }
            }
        }
    }

    @Nullable
    String of(String id) {
        return byId.get(id);
    }
}
