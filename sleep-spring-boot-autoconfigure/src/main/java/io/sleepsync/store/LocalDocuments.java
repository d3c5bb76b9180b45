package io.sleepsync.store;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import tools.jackson.databind.json.JsonMapper;

/** The checkpoints that CouchDB's clients keep with their source, under {@code _local}. Each caller has its own. */
public final class LocalDocuments {

    /** Anonymous callers cannot be told apart, so one of them may displace only what looks abandoned. */
    private static final Duration ABANDONED = Duration.ofDays(30);

    /**
     * Names one checkpoint.
     *
     * @param user null for an anonymous caller
     */
    public record Name(
            Feed feed, String partition, @Nullable String user, String id) {

        private String caller() {
            return user == null ? "" : digest(List.of(user));
        }

        private String key() {
            return digest(List.of(partition, id));
        }
    }

    private final Database database;
    private final int maxPerCaller;

    /** The limit counts all of a feed's partitions together, since a caller may be free to make them up. */
    public LocalDocuments(Database database, int maxPerCaller) {
        this.database = database;
        this.maxPerCaller = maxPerCaller;
    }

    public Optional<byte[]> get(Name name) {
        return database.read(sql -> sql.first(
                "select body from sleep_checkpoint where feed_id = ? and caller = ? and name = ?",
                row -> row.getBytes(1),
                name.feed().id(),
                name.caller(),
                name.key()));
    }

    /** Stores a checkpoint, if need be in place of the caller's oldest. Returns false if there is no room. */
    public boolean put(Name name, byte[] body) {
        try {
            return database.transaction(sql -> update(sql, name, body) || insert(sql, name, body));
        } catch (DataAccessException e) {
            if (!Sql.stateOf(e).equals("23505")) {
                throw e;
            }
            // Another request has just inserted it.
            return database.transaction(sql -> update(sql, name, body));
        }
    }

    private static boolean update(Sql sql, Name name, byte[] body) {
        String text =
                "update sleep_checkpoint set body = ?, written_at = ? where feed_id = ? and caller = ? and name = ?";
        return sql.update(text, body, System.currentTimeMillis(), name.feed().id(), name.caller(), name.key()) > 0;
    }

    private boolean insert(Sql sql, Name name, byte[] body) {
        int feed = name.feed().id();
        String caller = name.caller();
        long now = System.currentTimeMillis();
        String own = " from sleep_checkpoint where feed_id = ? and caller = ?";
        long excess = sql.number("select count(*)" + own, feed, caller) + 1 - maxPerCaller;
        if (excess > 0) {
            int removed = sql.update(
                    "delete" + own + " and name in (select name" + own
                            + " and written_at < ? order by written_at limit ?)",
                    feed,
                    caller,
                    feed,
                    caller,
                    name.user() == null ? now - ABANDONED.toMillis() : Long.MAX_VALUE,
                    excess);
            if (removed < excess && name.user() == null) {
                return false;
            }
        }
        sql.update(
                "insert into sleep_checkpoint (feed_id, caller, name, written_at, body) values (?, ?, ?, ?, ?)",
                feed,
                caller,
                name.key(),
                now,
                body);
        return true;
    }

    /** Lets names of any length and alphabet fit an index. */
    private static String digest(List<String> parts) {
        try {
            byte[] text = JsonMapper.shared().writeValueAsBytes(parts);
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
