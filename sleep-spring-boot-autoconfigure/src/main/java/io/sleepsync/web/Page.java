package io.sleepsync.web;

import io.sleepsync.store.Span;
import io.sleepsync.wire.FeedFormat;
import io.sleepsync.wire.FeedRow;
import io.sleepsync.wire.JsonBytes;
import java.util.List;

/**
 * Rows that are ready to send, each with the format's separator before it. Many clients may share one.
 *
 * @param starts where each row begins in {@code bytes}, and at last where they end; spare room may follow
 * @param rest what is left of the span after these rows and those that a filter left out
 */
record Page(byte[] bytes, int[] starts, long[] seqs, Span rest) {

    /** What surrounds a document. Guessing it saves growing the buffer a dozen times. */
    private static final int USUAL_ROW_BYTES = 160;

    static Page encode(List<FeedRow> rows, FeedFormat format, long epoch, Span rest) {
        int content = rows.stream()
                .map(FeedRow::body)
                .mapToInt(body -> body == null ? 0 : body.length)
                .sum();
        JsonBytes out = new JsonBytes(content + rows.size() * USUAL_ROW_BYTES);
        int[] starts = new int[rows.size() + 1];
        long[] seqs = new long[rows.size()];
        for (int i = 0; i < seqs.length; i++) {
            format.write(out.raw(format.separator()), epoch, rows.get(i));
            starts[i + 1] = out.size();
            seqs[i] = rows.get(i).seq();
        }
        return new Page(out.buffer(), starts, seqs, rest);
    }

    int size() {
        return seqs.length;
    }

    /** What is left of a span once the row with this number has been read. */
    static Span past(Span span, long seq, boolean descending) {
        return descending ? span.through(seq - 1) : span.after(seq);
    }
}
