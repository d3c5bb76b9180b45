package io.sleepsync.capture;

import io.sleepsync.store.Database;
import io.sleepsync.store.Feed;
import io.sleepsync.store.Key;
import io.sleepsync.store.Pending;
import io.sleepsync.store.Publisher;
import io.sleepsync.store.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Records what the app writes, and keeps what it knows of the schema, its foreign keys and triggers, up to date. */
public final class Capture {

    /** Tells entity writes, whose rows the listeners name, from all other SQL. */
    public interface EntityWrites {

        /**
         * Whether the statement that this thread is preparing is one. A wrong "no" only costs a scan.
         *
         * @param oneColumn whether it may be a forced version increment, which raises no event
         */
        boolean isPreparing(boolean oneColumn);
    }

    private static final long FIRST_RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long RECHECK_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final Database database;
    private final Pending pending;
    private final Publisher publisher;
    private final List<TrackedTable> tables;
    private final EntityWrites entityWrites;
    private final Triggers triggers;
    private final Commits commits;
    private volatile Impacts impacts;
    private volatile Set<Feed> triggered = Set.of();
    private volatile boolean schemaChanged;
    private long checkedAt = System.nanoTime();
    private long retry;

    public Capture(
            Database database,
            Publisher publisher,
            List<TrackedTable> tables,
            EntityWrites entityWrites,
            boolean useTriggers) {
        RowSecurityCheck.run(database, tables);
        this.database = database;
        this.pending = new Pending(database);
        this.publisher = publisher;
        this.tables = tables;
        this.entityWrites = entityWrites;
        this.triggers = new Triggers(database, tables, useTriggers);
        this.impacts = new Impacts(tables, readCascades(database, tables));
        this.commits = new Commits(database, publisher, feed -> triggered.contains(feed));
        reconcileTriggers();
    }

    /** Adds to the record of the connection's transaction. A connection from elsewhere counts as another program. */
    public static void record(Connection connection, Consumer<Recording> writes) {
        try {
            ObservedConnection observed = ObservedConnection.of(connection);
            // An outer tap that was handed out before capture started leads to the one that records.
            while (observed != null && observed.tap.capture() == null) {
                observed = ObservedConnection.of(observed.delegate);
            }
            if (observed != null) {
                observed.record(writes);
            }
        } catch (SQLException e) {
            throw Sql.failure(e);
        }
    }

    /** Stores a key with the calling thread's transaction, or at once if it has none that could write. */
    public void request(Feed feed, Key key) {
        if (TransactionSynchronizationManager.isActualTransactionActive()
                && !TransactionSynchronizationManager.isCurrentTransactionReadOnly()
                && TransactionSynchronizationManager.getResource(database.dataSource())
                        instanceof ConnectionHolder holder) {
            record(holder.getConnection(), writes -> writes.request(feed, key));
        } else {
            pending.add(feed, List.of(key));
            publisher.wake(feed);
        }
    }

    /**
     * Called often, in the background. Looks at the schema again after the app's own DDL, such as a migration that runs
     * late, and once a minute for other programs'.
     *
     * @param newest whether this instance decides about triggers
     */
    public void recheckSchema(boolean newest) {
        if (!schemaChanged && System.nanoTime() - checkedAt < (retry == 0 ? RECHECK_NANOS : retry)) {
            return;
        }
        schemaChanged = false;
        checkedAt = System.nanoTime();
        Cascades cascades = readCascades(database, tables);
        boolean changed = !cascades.equals(impacts.cascades());
        if (changed) {
            impacts = new Impacts(tables, cascades);
        }
        if (newest) {
            changed |= reconcileTriggers();
        } else {
            // The newest instance may have removed them. Recording a key twice is harmless; missing it is not.
            triggered = Set.of();
        }
        if (changed) {
            impacts.feeds().forEach(feed -> request(feed, Key.SCAN));
        }
    }

    /** Returns whether any changed. A try at a busy table holds up its writers, so the pauses grow. */
    private boolean reconcileTriggers() {
        Triggers.Result result = triggers.reconcile();
        triggered = result.covered();
        retry = result.tryAgain() ? Math.min(RECHECK_NANOS, Math.max(FIRST_RETRY_NANOS, retry * 2)) : 0;
        return result.changed();
    }

    private static Cascades readCascades(Database database, List<TrackedTable> tables) {
        return database.read(sql -> {
            try {
                return Cascades.read(sql.connection(), tables);
            } catch (SQLException e) {
                throw Sql.failure(e);
            }
        });
    }

    void schemaChanged() {
        schemaChanged = true;
    }

    Impacts impacts() {
        return impacts;
    }

    Commits commits() {
        return commits;
    }

    EntityWrites entityWrites() {
        return entityWrites;
    }
}
