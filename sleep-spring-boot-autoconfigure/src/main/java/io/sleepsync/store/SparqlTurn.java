package io.sleepsync.store;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.UUID;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * This instance's access to the lease under which SPARQL updates take turns, and to the record of the update under
 * way. It is a lease and not a lock since no transaction may stay open while the triple store works. One thread at a
 * time may take it.
 */
public final class SparqlTurn {

    /**
     * An update that is about to be sent, or whose outcome is not known yet.
     *
     * @param witness a SPARQL query that has a solution if the update was applied
     * @param effective whether it changes the store
     * @param entry the content of its journal entry
     */
    public record Update(String witness, boolean effective, byte[] entry) {}

    private static final String EXTEND = "held_until = current_timestamp + interval '10' second";
    private static final String FREE = "(holder is null or held_until < current_timestamp)";
    private static final String OURS = " where feed_id = ? and holder = ?";

    private final Database database;
    private final Feed feed;
    private final String instance = UUID.randomUUID().toString();

    public SparqlTurn(Database database, Feed feed) {
        this.database = database;
        this.feed = feed;
        new Feeds(database)
                .locked(
                        feed,
                        (sql, state) -> sql.update(
                                "insert into sleep_sparql_turn (feed_id, held_until) select id, current_timestamp"
                                        + " from sleep_feed f where id = ?"
                                        + " and not exists (select 1 from sleep_sparql_turn t where t.feed_id = f.id)",
                                feed.id()));
    }

    /** Takes the turn, or else queues for it: a busy instance must let a waiting one go first, for up to a second. */
    public boolean tryTake() {
        return database.transaction(sql -> {
            int taken = sql.update(
                    "update sleep_sparql_turn set holder = ?, next_holder = null, " + EXTEND
                            + " where feed_id = ? and (holder = ? or " + FREE + " and (coalesce(next_holder, ?) = ?"
                            + " or held_until < current_timestamp - interval '1' second))",
                    instance,
                    feed.id(),
                    instance,
                    instance,
                    instance);
            if (taken == 0) {
                sql.update(
                        "update sleep_sparql_turn set next_holder = ? where feed_id = ? and next_holder is null",
                        instance,
                        feed.id());
            }
            return taken == 1;
        });
    }

    public void extend() {
        database.write(sql -> sql.update("update sleep_sparql_turn set " + EXTEND + OURS, feed.id(), instance));
    }

    public void release() {
        database.write(sql -> sql.update(
                "update sleep_sparql_turn set holder = null, held_until = current_timestamp" + OURS,
                feed.id(),
                instance));
    }

    /** Whether there is a record that nobody is working on. */
    public boolean hasAbandonedUpdate() {
        return database.read(sql -> sql.number(
                        "select count(*) from sleep_sparql_turn where feed_id = ? and witness is not null and " + FREE,
                        feed.id()))
                > 0;
    }

    public Optional<Update> recorded() {
        return database.read(sql -> sql.first(
                "select witness, effective, entry from sleep_sparql_turn" + OURS + " and witness is not null",
                row -> new Update(row.getString(1), row.getBoolean(2), unpack(row.getBytes(3))),
                feed.id(),
                instance));
    }

    /** Returns false if the turn was lost. */
    public boolean record(Update update) {
        byte[] packed = pack(update.entry());
        return database.transaction(sql -> sql.update(
                        "update sleep_sparql_turn set witness = ?, effective = ?, entry = ?, " + EXTEND + OURS,
                        update.witness(),
                        update.effective(),
                        packed,
                        feed.id(),
                        instance))
                == 1;
    }

    /** Removes the record in the caller's transaction. Returns false if the turn was lost. */
    public boolean erase(Sql sql) {
        return sql.update("update sleep_sparql_turn set witness = null, entry = null" + OURS, feed.id(), instance) == 1;
    }

    /** H2 copies the whole row, several times over, whenever the lease is extended. */
    private static byte[] pack(byte[] entry) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(entry);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return packed.toByteArray();
    }

    private static byte[] unpack(byte[] packed) {
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(packed))) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
