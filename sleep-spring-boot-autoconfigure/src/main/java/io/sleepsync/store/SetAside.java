package io.sleepsync.store;

import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The documents that a follower's target refused, kept with their reason until it takes them or a later version. */
public final class SetAside {

    /** One refused change, and when it is due again, in epoch milliseconds. */
    public record Entry(
            String id,
            String seq,
            boolean deleted,
            byte @Nullable [] body,
            @Nullable String origin,
            String reason,
            int attempts,
            long retryAt) {}

    /** A refused document, as an operator sees it. */
    public record Refusal(String id, String reason, int attempts) {}

    private static final int CHUNK_BYTES = 4 << 20;

    private final Database database;
    private final String follower;

    public SetAside(Database database, String follower) {
        this.database = database;
        this.follower = follower;
    }

    public long count() {
        return database.read(sql -> sql.number("select count(*) from sleep_set_aside where follower = ?", follower));
    }

    public List<Refusal> refusals(int limit) {
        return database.read(sql -> sql.list(
                "select doc_id, reason, attempts from sleep_set_aside where follower = ?"
                        + " order by follower, doc_id limit ?",
                row -> new Refusal(row.getString(1), row.getString(2), row.getInt(3)),
                follower,
                limit));
    }

    /** When the next entry is due, in epoch milliseconds; 0 if there is no entry. */
    public long nextRetry() {
        return database.read(
                sql -> sql.number("select min(retry_at) from sleep_set_aside where follower = ?", follower));
    }

    /** Some of the entries that are due by then, longest due first, and no more than a few megabytes. */
    public List<Entry> due(long by, int limit) {
        String columns = "whole_id, seq, deleted, body, origin, reason, attempts, retry_at";
        String size = "(octet_length(whole_id) + coalesce(octet_length(body), 0))";
        return database.read(sql -> sql.list(
                "select " + columns + " from (select " + columns + ", sum(" + size + ") over (order by retry_at"
                        + " rows unbounded preceding) - " + size + " as earlier from (select " + columns
                        + " from sleep_set_aside where follower = ? and retry_at <= ? order by follower, retry_at"
                        + " limit ?) a) b where earlier < " + CHUNK_BYTES,
                row -> new Entry(
                        IdKeys.id(row.getBytes(1)),
                        row.getString(2),
                        row.getBoolean(3),
                        row.getBytes(4),
                        row.getString(5),
                        row.getString(6),
                        row.getInt(7),
                        row.getLong(8)),
                follower,
                by,
                limit));
    }

    /** Forgets what is kept for these ids, and keeps the entries. */
    public void replace(Sql sql, Collection<String> ids, List<Entry> entries) {
        if (!ids.isEmpty()) {
            sql.update("delete from sleep_set_aside where follower = ? and doc_id = any(?)", follower, IdKeys.of(ids));
        }
        sql.batch(
                "insert into sleep_set_aside (follower, doc_id, whole_id, seq, deleted, body, origin, reason, attempts,"
                        + " retry_at) values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                entries.stream()
                        .<@Nullable Object[]>map(e -> new @Nullable Object[] {
                            follower,
                            IdKeys.of(e.id()),
                            IdKeys.bytes(e.id()),
                            e.seq(),
                            e.deleted(),
                            e.body(),
                            e.origin(),
                            e.reason(),
                            e.attempts(),
                            e.retryAt()
                        })
                        .toList());
    }

    public void clear(Sql sql) {
        sql.update("delete from sleep_set_aside where follower = ?", follower);
    }
}
