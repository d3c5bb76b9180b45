package io.sleepsync.publish;

/** How many rows to load at once. It starts small, and grows while the documents prove small and quick to build. */
final class SliceSize {

    static final int LARGEST = 4000;

    private static final int FIRST = 32;
    private static final double TARGET_BYTES = 4 << 20;
    private static final double TARGET_NANOS = 500_000_000;

    private int rows = FIRST;

    int rows() {
        return rows;
    }

    void observe(int loaded, long bytes, long nanos) {
        double fitting = loaded * Math.min(TARGET_BYTES / (bytes + 1), TARGET_NANOS / (nanos + 1));
        rows = (int) Math.max(1, Math.min(Math.min(fitting, LARGEST), Math.max(FIRST, loaded * 8)));
    }

    void shrink() {
        rows = Math.max(1, rows / 8);
    }
}
