package io.sleepsync.store;

import java.util.Optional;

/**
 * The one message that a subscriber may have received without confirming it. Built again after a failure or a crash, it
 * would hold more changes, and the receiver could not tell by its id that it has seen some of them.
 */
public final class Outbox {

    private static final String CLEAR = "delete from sleep_message where follower = ?";

    private final Database database;
    private final String follower;

    public Outbox(Database database, String follower) {
        this.database = database;
        this.follower = follower;
    }

    public Optional<Message> after(Cursor from) {
        return database.read(sql -> sql.first(
                "select id, to_seq, to_log, changes, body from sleep_message"
                        + " where follower = ? and from_seq = ? and from_log = ?",
                row -> new Message(
                        row.getString(1),
                        from,
                        new Cursor(row.getString(2), row.getString(3)),
                        row.getInt(4),
                        row.getBytes(5)),
                follower,
                from.seq(),
                from.logId()));
    }

    /** Fails if another instance has stored a different message for the same checkpoint, which a retry then finds. */
    public void put(Message message) {
        Cursor from = message.from();
        database.read(sql -> {
            sql.update(CLEAR + " and (from_seq <> ? or from_log <> ?)", follower, from.seq(), from.logId());
            String stored = "select count(*) from sleep_message where follower = ? and id = ?";
            return sql.number(stored, follower, message.id()) > 0 ? 0 : insert(sql, message);
        });
    }

    public void clear(Sql sql) {
        sql.update(CLEAR, follower);
    }

    private int insert(Sql sql, Message message) {
        return sql.update(
                "insert into sleep_message (follower, id, from_seq, from_log, to_seq, to_log, changes, body)"
                        + " values (?, ?, ?, ?, ?, ?, ?, ?)",
                follower,
                message.id(),
                message.from().seq(),
                message.from().logId(),
                message.to().seq(),
                message.to().logId(),
                message.changes(),
                message.body());
    }
}
