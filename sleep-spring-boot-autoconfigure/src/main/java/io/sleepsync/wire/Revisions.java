package io.sleepsync.wire;

import java.util.HexFormat;

/**
 * CouchDB's revisions, {@code generation-hash}. The hash depends on the log's epoch, the id and the generation, never
 * on content, so a document's ancestry is derived instead of stored. Clients keep these hashes: they must not change.
 * Ids are the feed's own, not {@linkplain CouchDocuments#escape escaped}.
 */
public final class Revisions {

    /** How many missed updates of one document a client can catch up on without a conflict. */
    public static final int DEFAULT_DEPTH = 10_000;

    private static final HexFormat HEX = HexFormat.of();
    private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

    private Revisions() {}

    public static String rev(long epoch, String id, long generation) {
        return generation + "-" + hash(seed(epoch, id), generation);
    }

    /** The generation that a revision names, if this log gives the id that revision; otherwise 0. */
    public static long generationOf(long epoch, String id, String rev) {
        try {
            long generation = Long.parseLong(rev, 0, Math.max(0, rev.indexOf('-')), 10);
            return rev.equals(rev(epoch, id, generation)) ? generation : 0;
        } catch (NumberFormatException e) {
            return 0;
        }
    }

    /** Writes the value of {@code _revisions}: this generation's hash, and up to {@code depth} before it. */
    static void writeAncestry(JsonBytes out, long epoch, String id, long generation, int depth) {
        long seed = seed(epoch, id);
        out.raw("{\"start\":").number(generation).raw(",\"ids\":[\"").raw(hash(seed, generation));
        for (long earlier = generation - 1; earlier >= Math.max(1, generation - depth); earlier--) {
            out.raw("\",\"").raw(hash(seed, earlier));
        }
        out.raw("\"]}");
    }

    private static long seed(long epoch, String id) {
        long seed = epoch;
        for (int i = 0; i < id.length(); i++) {
            seed = mix(seed + GOLDEN_RATIO + id.charAt(i));
        }
        return seed;
    }

    private static String hash(long seed, long generation) {
        long first = mix(seed + generation * GOLDEN_RATIO);
        return HEX.toHexDigits(first) + HEX.toHexDigits(mix(first + seed));
    }

    /** SplitMix64's finalizer. It is one-to-one, so two generations of an id never share a hash. */
    private static long mix(long value) {
        long mixed = (value ^ (value >>> 30)) * 0xbf58476d1ce4e5b9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
        return mixed ^ (mixed >>> 31);
    }
}
