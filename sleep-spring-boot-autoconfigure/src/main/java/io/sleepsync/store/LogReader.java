package io.sleepsync.store;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads the changelog or the journal in bounded chunks, and counts it in bounded time.
 *
 * @param head the first columns that {@code reader} expects
 * @param content the columns after those, which hold documents; {@code sizeOf} adds up their bytes
 * @param filter a further condition, starting with " and"; or empty
 */
record LogReader<T>(
        String table,
        String head,
        List<String> content,
        String filter,
        Sql.RowReader<T> reader,
        ToLongFunction<T> sizeOf) {

    private static final int CHUNK_BYTES = 2 << 20;
    private static final int EXACT_COUNT = 1000;

    String columns() {
        return head + each(", %s");
    }

    Chunk<T> chunk(Sql sql, Span span, boolean descending, int limit) {
        Optional<List<T>> whole = content.isEmpty()
                ? Optional.of(sql.page(select(head, span, descending), reader, span.parameters(limit)))
                : smallRows(sql, span, descending, limit);
        return whole.map(rows -> new Chunk<>(rows, rows.size() < limit))
                .orElseGet(() -> fittingRows(sql, span, descending, limit));
    }

    private Chunk<T> fittingRows(Sql sql, Span span, boolean descending, int limit) {
        String order = descending ? "order by seq desc" : "order by seq";
        String query = "select " + columns() + " from (select " + columns() + ", sum(" + size() + ") over (" + order
                + " rows unbounded preceding) - (" + size() + ") as earlier from ("
                + select(columns(), span, descending)
                + ") a) b where earlier < " + CHUNK_BYTES + " " + order;
        List<T> fitting = sql.page(query, reader, span.parameters(limit));
        return new Chunk<>(
                fitting,
                fitting.size() < limit && fitting.stream().mapToLong(sizeOf).sum() < CHUNK_BYTES);
    }

    /** The usual case, which needs no running sum and is a third faster. Empty if a row is above twice its share. */
    private Optional<List<T>> smallRows(Sql sql, Span span, boolean descending, int limit) {
        // A power of two, so that there are few different statements.
        String small = size() + " <= " + Integer.highestOneBit(2 * CHUNK_BYTES / Math.max(1, limit));
        String query = select(head + each(", case when " + small + " then %s end") + ", " + small, span, descending);
        return sql.readPage(
                query,
                row -> {
                    int isSmall = row.getMetaData().getColumnCount();
                    List<T> rows = new ArrayList<>();
                    while (row.next()) {
                        if (!row.getBoolean(isSmall)) {
                            return Optional.empty();
                        }
                        rows.add(reader.read(row));
                    }
                    return Optional.of(rows);
                },
                span.parameters(limit));
    }

    private String size() {
        return "0" + each(" + coalesce(octet_length(%s), 0)");
    }

    private String each(String template) {
        return content.stream().map(column -> template.replace("%s", column)).collect(Collectors.joining());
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
        return sql.page(query, estimate, span.parameters(EXACT_COUNT)).get(0);
    }

    private String select(String what, Span span, boolean descending) {
        return "select " + what + " from " + table + " where " + span.condition() + filter + span.order(descending)
                + " limit ?";
    }

    static int length(byte @Nullable [] content) {
        return content == null ? 0 : content.length;
    }
}
