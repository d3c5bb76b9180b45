package io.sleepsync.store;

import java.util.Optional;
import java.util.function.Consumer;

/**
 * The one message that a subscriber may have received without confirming it. Built again after a failure or a crash, it
 * would hold more changes, and the receiver could not tell by its id that it has seen some of them.
 */
public final class Outbox {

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

    /** Stores a message in place of any other. The guard runs first, and throws unless the caller may still send. */
    public void put(Message message, Consumer<Sql> guard) {
        database.write(sql -> {
            guard.accept(sql);
            clear(sql);
            sql.update(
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
        });
    }

    public void clear(Sql sql) {
        sql.update("delete from sleep_message where follower = ?", follower);
    }
}
