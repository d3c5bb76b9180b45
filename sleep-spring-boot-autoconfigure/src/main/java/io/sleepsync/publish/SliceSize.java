package io.sleepsync.publish;

/** How many rows to load at once. It starts small, and grows while the documents prove small and quick to build. */
final class SliceSize {

    private static final int FIRST = 32;
    private static final double TARGET_BYTES_PER_ROW = 1024;
    private static final double TARGET_NANOS_PER_ROW = 125_000;

    private final int largest;
    private int rows = FIRST;

    /** A slice may take the memory and the time that {@code largest} ordinary rows would. */
    SliceSize(int largest) {
        this.largest = largest;
    }

    int rows() {
        return rows;
    }

    void observe(LoadedRows loaded) {
        int count = loaded.ids().size();
        double room =
                Math.min(TARGET_BYTES_PER_ROW / (loaded.bytes() + 1), TARGET_NANOS_PER_ROW / (loaded.nanos() + 1));
        rows = (int) Math.max(1, Math.min(Math.min(largest * room * count, largest), Math.max(FIRST, count * 8)));
    }

    void shrink() {
        rows = Math.max(1, rows / 8);
    }
}
