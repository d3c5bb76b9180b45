package io.sleepsync.capture;

import io.sleepsync.store.Database;
import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedState.Journaling;
import io.sleepsync.store.Pending;
import io.sleepsync.store.PendingRow;
import io.sleepsync.store.Publisher;
import io.sleepsync.store.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.jdbc.UncategorizedSQLException;

/** Commits an app's transaction together with its keys, and wakes the publisher. */
final class Commits {

    private static final Log log = LogFactory.getLog(Commits.class);
    private static final String ALREADY_FAILED = "25P02";
    private static final String READ_ONLY = "25006";

    private final Database database;
    private final Pending pending;
    private final Publisher publisher;
    private final Predicate<Feed> triggered;
    private final VersionGuard versions;

    /** @param triggered whether triggers record all writes of a feed */
    Commits(Database database, Publisher publisher, Predicate<Feed> triggered) {
        this.database = database;
        this.pending = new Pending(database);
        this.publisher = publisher;
        this.triggered = triggered;
        this.versions = new VersionGuard(publisher);
    }

    /** The keys and the app's writes commit together or not at all. */
    void commit(Connection connection, Recording recording) throws SQLException {
        boolean stored = false;
        try {
            stored = !connection.getAutoCommit() && finish(connection, recording, false);
        } finally {
            if (!stored && recording.mayHaveCommitted) {
                recording.doubt();
                storeAfterwards(connection, recording);
            }
        }
    }

    /**
     * For writes that have committed by themselves. They stand, so a failure here must not reach the app. Returns
     * whether the keys are stored.
     */
    boolean storeAfterwards(Connection connection, Recording recording) {
        if (recording.feeds.isEmpty()) {
            return true;
        }
        try {
            boolean autoCommit = connection.getAutoCommit();
            if (!autoCommit) {
                connection.rollback();
            }
            return finish(connection, recording, autoCommit);
        } catch (SQLException e) {
            log.warn("A write outside a transaction could not be recorded; the next scan will find it.", e);
            return false;
        }
    }

    /** With auto-commit we never commit: the app may have sent BEGIN itself, and our insert then joins that. */
    private boolean finish(Connection connection, Recording recording, boolean autoCommit) throws SQLException {
        List<VersionGuard.Claim> claims = new ArrayList<>(0);
        recording.feeds.forEach((feed, keys) -> {
            if (feed.history() || publisher.journaling(feed) != Journaling.NONE) {
                claims.add(versions.claim(feed, keys.rows.keySet()));
            }
        });
        try {
            versions.awaitEarlier(claims);
            boolean stored = store(connection, recording, autoCommit);
            if (!autoCommit) {
                connection.commit();
            }
            return stored;
        } finally {
            // Also after a failure, since a commit whose answer was lost may have happened.
            claims.forEach(versions::releaseOncePublished);
            for (Feed feed : recording.feeds.keySet()) {
                publisher.wake(feed);
            }
        }
    }

    /** Returns false if the open transaction can take no insert. */
    private boolean store(Connection connection, Recording recording, boolean autoCommit) throws SQLException {
        List<PendingRow> rows = new ArrayList<>(1);
        recording.feeds.forEach(
                (feed, keys) -> rows.addAll(PendingRow.of(feed.id(), keys.toStore(triggered.test(feed)))));
        if (rows.isEmpty() || (!recording.wrote && connection.isReadOnly())) {
            return true;
        }
        try {
            if ((recording.mayHaveCommitted || (autoCommit && !recording.wrote)) && isReadOnlyBySql(connection)) {
                return false;
            }
            pending.add(connection, rows, !autoCommit);
            return true;
        } catch (UncategorizedSQLException e) {
            String state = Sql.stateOf(e);
            // Then there is nothing to commit, and the app gets what its driver would have given it without us.
            if (state.equals(ALREADY_FAILED) || (state.equals(READ_ONLY) && !recording.wrote)) {
                return false;
            }
            SQLException failure = e.getSQLException() == null ? new SQLException(e) : e.getSQLException();
            try {
                connection.rollback();
            } catch (SQLException broken) {
                failure.addSuppressed(broken);
            }
            throw failure;
        }
    }

    /** Our insert would abort a transaction that the app's SQL made read-only, of which the driver knows nothing. */
    private boolean isReadOnlyBySql(Connection connection) {
        return database.kind() == Database.Kind.POSTGRESQL
                && database.on(connection).number("select current_setting('transaction_read_only')::boolean::int") == 1;
    }
}
