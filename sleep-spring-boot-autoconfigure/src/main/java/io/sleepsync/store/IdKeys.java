package io.sleepsync.store;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collection;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** Fits a source's ids into an index. They can have any length and any character, and PostgreSQL's text cannot. */
public final class IdKeys {

    private static final int LONGEST = 200;

    /** A NUL, half a surrogate pair, and the mark of a shortened id. */
    private static final Pattern UNFIT = Pattern.compile("[\\x00\\p{Cs}…]");

    private IdKeys() {}

    /** An ordinary id as it is; of any other, its start and a digest. */
    public static String of(String id) {
        if (id.length() <= LONGEST && !UNFIT.matcher(id).find()) {
            return id;
        }
        String start =
                UNFIT.matcher(id.substring(0, Math.min(id.length(), LONGEST))).replaceAll("?");
        try {
            return start
                    + '…'
                    + HexFormat.of()
                            .formatHex(MessageDigest.getInstance("SHA-256").digest(bytes(id)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    static String[] of(Collection<String> ids) {
        return ids.stream().map(IdKeys::of).toArray(String[]::new);
    }

    /** Not by a charset, which would replace half a surrogate pair. */
    static byte[] bytes(String id) {
        ByteBuffer bytes = ByteBuffer.allocate(2 * id.length());
        bytes.asCharBuffer().put(id);
        return bytes.array();
    }

    static String id(byte[] bytes) {
        return ByteBuffer.wrap(bytes).asCharBuffer().toString();
    }
}
