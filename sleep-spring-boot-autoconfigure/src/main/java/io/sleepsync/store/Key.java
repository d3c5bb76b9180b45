package io.sleepsync.store;

/**
 * A note that something may have changed.
 *
 * @param id the row's id as text; for {@link Kind#EMBEDDED}, the association's path, a colon and the id at its end;
 *     for {@link Kind#ORIGIN}, the origin, a colon and the row's id
 */
public record Key(Kind kind, String id) {

    public static final Key SCAN = new Key(Kind.SCAN, "");

    /** Why a key was recorded. The codes are stored, also by triggers. */
    public enum Kind {
        INSERT('i'),
        UPDATE('u'),
        DELETE('d'),
        /** A save that may not have changed anything. */
        SAVE('s'),
        /** No write of the row itself: the document is only to be compared. */
        CHECK('c'),
        /** As {@link #CHECK}, from a periodic scan. */
        FOUND('f'),
        /** A write of a row that documents embed. */
        EMBEDDED('e'),
        /** The writes of the row just before this key were a replication's. */
        ORIGIN('o'),
        /** Unknown rows were written. */
        SCAN('*');

        private final char code;

        Kind(char code) {
            this.code = code;
        }

        public char code() {
            return code;
        }

        /** Whether the app wrote, or meant to write, the row itself. */
        public boolean isWrite() {
            return this == INSERT || this == UPDATE || this == DELETE || this == SAVE;
        }

        /** What one transaction did in all, if it did this and then {@code next} to the same row. */
        public Kind then(Kind next) {
            return switch (next) {
                case INSERT -> this == DELETE ? UPDATE : INSERT;
                case DELETE -> this == INSERT ? CHECK : DELETE;
                case UPDATE -> this == INSERT || this == DELETE ? this : UPDATE;
                case SAVE -> isWrite() ? this : SAVE;
                default -> this;
            };
        }
    }

    private static final Kind[] KINDS = Kind.values();

    public static Key embedded(String path, String id) {
        return new Key(Kind.EMBEDDED, path + ':' + id);
    }

    public static Key origin(String origin, String id) {
        return new Key(Kind.ORIGIN, origin.replace(':', '_') + ':' + id);
    }

    String encoded() {
        return kind.code + id;
    }

    /** A kind from a later version of the starter becomes a scan, which covers whatever it meant. */
    static Key decode(String encoded) {
        for (Kind kind : KINDS) {
            if (kind.code == encoded.charAt(0)) {
                return new Key(kind, encoded.substring(1));
            }
        }
        return SCAN;
    }
}
