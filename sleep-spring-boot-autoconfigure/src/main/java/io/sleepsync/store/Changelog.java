package io.sleepsync.store;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;

/** Reads the latest change of each id. Every call holds a connection for one query. */
public final class Changelog {

    private static final LogReader<ChangeRow> BARE = reader(false, false);
    private static final LogReader<ChangeRow> WITH_BODIES = reader(true, false);

    private final Database database;

    public Changelog(Database database) {
        this.database = database;
    }

    public Chunk<ChangeRow> read(Span span, boolean bodies, boolean descending, int limit) {
        return database.read(sql -> reader(span.feed(), bodies).chunk(sql, span, descending, limit));
    }

    /** As {@link #read}, and each row has its origin. */
    public Chunk<ChangeRow> readWithOrigins(Span span, boolean bodies, boolean descending, int limit) {
        return database.read(sql -> reader(shows(span.feed(), bodies), true).chunk(sql, span, descending, limit));
    }

    /** How many rows the span has: exact up to 1,000, an estimate beyond, and 0 only if there are none. */
    public long count(Span span) {
        return database.read(sql -> BARE.count(sql, span));
    }

    /** The rows of these ids, in no order. The caller bounds the memory by how many bodies it asks for at once. */
    public List<ChangeRow> find(Feed feed, String partition, Collection<String> ids, boolean bodies) {
        LogReader<ChangeRow> reader = reader(feed, bodies);
        return database.read(sql -> sql.list(
                database.dialect().selectByIds(reader.columns()) + " where part = ?",
                reader.reader(),
                ids.toArray(String[]::new),
                feed.id(),
                partition));
    }

    /** The rows of these ids in all partitions, for the publisher and the scan to compare with. */
    public List<Version> versions(Sql sql, Feed feed, Collection<String> ids, boolean bodies) {
        if (ids.isEmpty()) {
            return List.of();
        }
        return sql.list(
                database.dialect().selectByIds("doc_id, part, seq, generation, digest" + (bodies ? ", body" : "")),
                row -> new Version(
                        row.getString(1),
                        row.getString(2),
                        row.getLong(3),
                        row.getLong(4),
                        row.getBytes(5),
                        bodies ? row.getBytes(6) : null,
                        null),
                ids.toArray(String[]::new),
                feed.id());
    }

    /** A feed that has stopped showing documents may still hold some, until the start-up scan has erased them. */
    private static boolean shows(Feed feed, boolean bodies) {
        return bodies && feed.content() == Feed.Content.DOCUMENTS;
    }

    private static LogReader<ChangeRow> reader(Feed feed, boolean bodies) {
        return shows(feed, bodies) ? WITH_BODIES : BARE;
    }

    private static LogReader<ChangeRow> reader(boolean body, boolean origin) {
        return new LogReader<>(
                "sleep_change",
                "seq, part, doc_id, generation, deleted" + (origin ? ", origin" : ""),
                body ? List.of("body") : List.of(),
                "",
                row -> read(row, body, origin),
                row -> LogReader.length(row.body()));
    }

    private static ChangeRow read(ResultSet row, boolean body, boolean origin) throws SQLException {
        return new ChangeRow(
                row.getLong(1),
                row.getString(2),
                row.getString(3),
                row.getLong(4),
                row.getBoolean(5),
                body ? row.getBytes(origin ? 7 : 6) : null,
                origin ? row.getString(6) : null);
    }
}
