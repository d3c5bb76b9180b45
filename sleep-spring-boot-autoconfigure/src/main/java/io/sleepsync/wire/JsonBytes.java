package io.sleepsync.wire;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import tools.jackson.core.io.JsonStringEncoder;

/** A growing buffer of UTF-8 JSON, into which stored documents are copied without being parsed. Not thread-safe. */
public final class JsonBytes {

    private byte[] bytes;
    private int size;

    public JsonBytes() {
        this(256);
    }

    public JsonBytes(int expectedSize) {
        this.bytes = new byte[expectedSize];
    }

    /** Adds text that is JSON already. */
    public JsonBytes raw(String json) {
        return raw(json.getBytes(StandardCharsets.UTF_8));
    }

    public JsonBytes raw(byte[] json) {
        return raw(json, 0, json.length);
    }

    JsonBytes raw(byte[] json, int from, int to) {
        int length = to - from;
        makeRoom(length);
        System.arraycopy(json, from, bytes, size, length);
        size += length;
        return this;
    }

    JsonBytes raw(char ascii) {
        makeRoom(1);
        bytes[size++] = (byte) ascii;
        return this;
    }

    public JsonBytes number(long value) {
        return raw(Long.toString(value));
    }

    /** Adds any text as a JSON string. */
    public JsonBytes string(String text) {
        StringBuilder quoted = new StringBuilder(text.length() + 2).append('"');
        JsonStringEncoder.getInstance().quoteAsString(text, quoted);
        return raw(quoted.append('"').toString());
    }

    public int size() {
        return size;
    }

    /** The content in its first {@link #size} bytes, without a copy. */
    public byte[] buffer() {
        return bytes;
    }

    public byte[] toByteArray() {
        return Arrays.copyOf(bytes, size);
    }

    @Override
    public String toString() {
        return new String(bytes, 0, size, StandardCharsets.UTF_8);
    }

    private void makeRoom(int length) {
        if (length > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, Math.max(bytes.length * 2, size + length));
        }
    }
}
