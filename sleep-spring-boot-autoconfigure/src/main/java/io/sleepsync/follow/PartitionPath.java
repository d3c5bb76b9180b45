package io.sleepsync.follow;

import io.sleepsync.store.Feed;
import io.sleepsync.store.Partitioning;
import io.sleepsync.wire.DocumentDelta;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Leads from a partition's key back to where it is served. */
public final class PartitionPath {

    private PartitionPath() {}

    /** The feed's path with the partition's values in place of its variables. */
    public static String of(Feed feed, String partition) {
        String path = feed.path();
        for (Map.Entry<String, String> variable : variables(feed, partition).entrySet()) {
            path = path.replace("{" + variable.getKey() + "}", DocumentDelta.segment(variable.getValue()));
        }
        return path;
    }

    public static Map<String, String> variables(Feed feed, String partition) {
        List<String> names = feed.partitioning().variables();
        List<String> values = Partitioning.values(partition);
        Map<String, String> variables = new HashMap<>();
        // Counted from the end, since a tenant comes first and is no part of the path.
        for (int i = 1; i <= Math.min(names.size(), values.size()); i++) {
            variables.put(names.get(names.size() - i), values.get(values.size() - i));
        }
        return variables;
    }
}
