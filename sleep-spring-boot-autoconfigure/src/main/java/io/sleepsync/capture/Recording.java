package io.sleepsync.capture;

import io.sleepsync.store.Feed;
import io.sleepsync.store.Key;
import io.sleepsync.store.Key.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one of the app's transactions has written so far. */
public final class Recording {

    /** Past this many keys for a feed, a scan stands in for the rest, so that a huge import needs no more memory. */
    private static final int MAX_KEYS = 250_000;

    /** One feed's share. */
    static final class Keys {

        final Map<String, Kind> rows = new LinkedHashMap<>();

        /** Embedded rows and scan requests, of which triggers have their own record. */
        private final Set<Key> indirect = new HashSet<>();

        /** What no trigger records. */
        private final Set<Key> always = new HashSet<>();

        /** Stored last, since each speaks of the keys before it, also those of triggers. */
        private final List<Key> origins = new ArrayList<>(0);

        List<Key> toStore(boolean triggered) {
            List<Key> keys = new ArrayList<>(always);
            rows.forEach((id, kind) -> {
                if (!triggered || kind == Kind.SAVE) {
                    keys.add(new Key(kind, id));
                }
            });
            if (!triggered) {
                keys.addAll(indirect);
            }
            if (!origins.isEmpty()) {
                keys.addAll(origins);
            }
            return keys;
        }
    }

    final IdentityHashMap<Feed, Keys> feeds = new IdentityHashMap<>(2);

    /** Whether the transaction has surely written, and so is not read-only. */
    boolean wrote;

    boolean mayHaveCommitted;

    /** A write may have committed itself inside a transaction that the app began in SQL, and so outlive its keys. */
    private boolean mayOutliveKeys;

    private final Set<Object> inserted = Collections.newSetFromMap(new IdentityHashMap<>(2));

    Recording() {}

    public void row(Feed feed, Kind kind, String id) {
        Keys keys = keysOf(feed, kind != Kind.SAVE);
        if (keys.rows.size() < MAX_KEYS) {
            keys.rows.merge(id, kind, Kind::then);
        } else {
            keys.indirect.add(Key.SCAN);
        }
    }

    /** A write of the row that the feed's entities reach by this association path; of the entity, if that is empty. */
    public void reached(Feed feed, String path, String id) {
        if (path.isEmpty()) {
            row(feed, Kind.CHECK, id);
        } else {
            Set<Key> indirect = keysOf(feed, true).indirect;
            indirect.add(indirect.size() < MAX_KEYS ? Key.embedded(path, id) : Key.SCAN);
        }
    }

    /** Says that a replication makes this transaction's write of the row, and which logs the change has come through. */
    public void origin(Feed feed, String id, String origin) {
        keysOf(feed, true).origins.add(Key.origin(origin, id));
    }

    public void unknownRows(Feed feed) {
        unknownRows(feed, true);
    }

    /** Notes a new entity, which cannot have belonged to anybody's collection before. */
    public void markInserted(Object entity) {
        if (inserted.size() < MAX_KEYS) {
            inserted.add(entity);
        }
    }

    public boolean isInserted(Object entity) {
        return inserted.contains(entity);
    }

    void statement(Impact impact, boolean succeeded) {
        mayHaveCommitted |= impact.mayCommit();
        impact.direct().forEach(feed -> unknownRows(feed, succeeded && impact.certain()));
        impact.cascaded().forEach(feed -> unknownRows(feed, succeeded && impact.certain()));
        impact.untriggered().forEach(feed -> request(feed, Key.SCAN));
        mayOutliveKeys |= impact.mayCommit() && impact.reachesFeeds();
    }

    /** What to store again later, after an attempt with auto-commit on; null if nothing. */
    @Nullable
    Recording remainder(boolean stored) {
        if (stored && !mayOutliveKeys) {
            return null;
        }
        Recording again = new Recording();
        feeds.forEach((feed, keys) -> {
            again.unknownRows(feed, false);
            keys.always.forEach(key -> again.request(feed, key));
        });
        again.mayHaveCommitted = true;
        again.mayOutliveKeys = mayOutliveKeys;
        return again;
    }

    private void unknownRows(Feed feed, boolean surelyWritten) {
        keysOf(feed, surelyWritten).indirect.add(Key.SCAN);
    }

    /** A key that is stored whether or not triggers are on. */
    void request(Feed feed, Key key) {
        keysOf(feed, false).always.add(key);
    }

    /** After a partial rollback it is not known which writes stand, so they are only to be compared. */
    void doubt() {
        feeds.values().forEach(keys -> keys.rows.replaceAll((id, kind) -> Kind.CHECK));
    }

    private Keys keysOf(Feed feed, boolean surelyWritten) {
        wrote |= surelyWritten;
        return feeds.computeIfAbsent(feed, unused -> new Keys());
    }
}
