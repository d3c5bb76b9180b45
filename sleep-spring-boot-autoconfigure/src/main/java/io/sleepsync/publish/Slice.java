package io.sleepsync.publish;

import io.sleepsync.publish.LoadedRows.Digested;
import io.sleepsync.store.Version;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Some ids with what the table and the changelog say of each, read in one snapshot. */
final class Slice {

    private final LoadedRows loaded;
    private final Map<String, List<Version>> versions;

    Slice(LoadedRows loaded, List<Version> stored) {
        this.loaded = loaded;
        this.versions = new HashMap<>(stored.size() * 2);
        for (Version version : stored) {
            versions.computeIfAbsent(version.id(), id -> new ArrayList<>(1)).add(version);
        }
    }

    @Nullable
    Digested document(String id) {
        return loaded.of(id);
    }

    /** One for each partition that the id has been in. */
    List<Version> versions(String id) {
        return versions.getOrDefault(id, List.of());
    }

    boolean isUpToDate(String id) {
        Digested document = document(id);
        boolean listed = false;
        for (Version version : versions(id)) {
            if (version.deleted()) {
                continue;
            }
            if (document == null
                    || !version.partition().equals(document.partition())
                    || !Arrays.equals(version.digest(), document.digest())) {
                return false;
            }
            listed = true;
        }
        return listed == (document != null) && !loaded.failures().containsKey(id);
    }
}
