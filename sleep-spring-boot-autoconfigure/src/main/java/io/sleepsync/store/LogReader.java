package io.sleepsync.store;

import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Reads the changelog or the journal in bounded chunks, and counts it in bounded time.
 *
 * @param columns what {@code reader} expects
 * @param filter a further condition, starting with " and"; or empty
 * @param size SQL for the bytes of a row's content, which {@code sizeOf} repeats; empty if no content is read
 */
record LogReader<T>(
        String table, String columns, String filter, String size, Sql.RowReader<T> reader, ToLongFunction<T> sizeOf) {

    private static final int CHUNK_BYTES = 2 << 20;
    private static final int EXACT_COUNT = 1000;

    Chunk<T> chunk(Sql sql, Span span, boolean descending, int limit) {
        String query = select(columns, span, descending);
        if (!size.isEmpty()) {
            String order = descending ? "order by seq desc" : "order by seq";
            query = "select " + columns + " from (select " + columns + ", sum(" + size + ") over (" + order
                    + " rows unbounded preceding) - (" + size + ") as earlier from (" + query + ") a) b"
                    + " where earlier < " + CHUNK_BYTES + " " + order;
        }
        List<T> rows = sql.list(query, reader, span.parameters(limit));
        long bytes = 0;
        for (T row : rows) {
            bytes += sizeOf.applyAsLong(row);
        }
        return new Chunk<>(rows, rows.size() < limit && bytes < CHUNK_BYTES);
    }

    /** Exact up to 1,000 rows. Beyond that, the rest of the span is taken to be as dense as those. */
    long count(Sql sql, Span span) {
        if (span.after() >= span.through()) {
            return 0;
        }
        String query = "select count(*), min(seq), max(seq) from (" + select("seq", span, false) + ") a";
        Sql.RowReader<Long> estimate = row -> {
            long counted = row.getLong(1);
            if (counted < EXACT_COUNT) {
                return counted;
            }
            double density = (double) counted / (row.getLong(3) - row.getLong(2) + 1);
            return counted + Math.round((span.through() - row.getLong(3)) * density);
        };
        return sql.first(query, estimate, span.parameters(EXACT_COUNT)).orElseThrow();
    }

    private String select(String what, Span span, boolean descending) {
        return "select " + what + " from " + table + " where " + span.condition() + filter + span.order(descending)
                + " limit ?";
    }

    static int length(byte @Nullable [] content) {
        return content == null ? 0 : content.length;
    }
}
