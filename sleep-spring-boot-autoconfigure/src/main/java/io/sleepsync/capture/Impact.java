package io.sleepsync.capture;

import io.sleepsync.store.Feed;
import java.util.Set;

/**
 * The feeds that one statement may change.
 *
 * @param direct through the tables that it writes; if Hibernate writes an entity, its events name the rows instead
 * @param cascaded through the database's foreign keys
 * @param untriggered in a way that not even triggers see
 * @param certain whether it is sure to be a write, and so cannot run in a read-only transaction
 * @param oneColumn whether it looks like an update of a version alone
 */
record Impact(
        Set<Feed> direct,
        Set<Feed> cascaded,
        Set<Feed> untriggered,
        boolean certain,
        boolean oneColumn,
        boolean mayCommit,
        boolean changesSchema) {

    static final Impact NONE = new Impact(Set.of(), Set.of(), Set.of(), false, false, false, false);

    boolean isNone() {
        return !reachesFeeds() && !mayCommit && !changesSchema;
    }

    boolean reachesFeeds() {
        return !(direct.isEmpty() && cascaded.isEmpty() && untriggered.isEmpty());
    }

    Impact withoutDirect() {
        return cascaded.isEmpty() ? NONE : new Impact(Set.of(), cascaded, Set.of(), true, false, false, false);
    }
}
