package io.sleepsync.capture;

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
import java.util.function.BooleanSupplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.jdbc.UncategorizedSQLException;

/** Commits an app's transaction together with its keys, and wakes the publisher. */
final class Commits {

    private static final Log log = LogFactory.getLog(Commits.class);
    private static final String ALREADY_FAILED = "25P02";
    private static final String READ_ONLY = "25006";

    private final Pending pending;
    private final Publisher publisher;
    private final BooleanSupplier triggered;
    private final VersionGuard versions;

    Commits(Pending pending, Publisher publisher, BooleanSupplier triggered) {
        this.pending = pending;
        this.publisher = publisher;
        this.triggered = triggered;
        this.versions = new VersionGuard(publisher);
    }

    /** The keys and the app's writes commit together or not at all. */
    void commit(Connection connection, Recording recording) throws SQLException {
        List<VersionGuard.Claim> claims = new ArrayList<>(0);
        recording.feeds.forEach((feed, keys) -> {
            if (feed.history() || publisher.journaling(feed) != Journaling.NONE) {
                claims.add(versions.claim(feed, keys.rows.keySet()));
            }
        });
        try {
            versions.awaitEarlier(claims);
            store(connection, recording);
            connection.commit();
        } finally {
            // Also after a failure, since a commit whose answer was lost may have happened.
            claims.forEach(versions::releaseOncePublished);
            for (Feed feed : recording.feeds.keySet()) {
                publisher.wake(feed);
            }
        }
    }

    /** For writes that have committed by themselves. They stand, so a failure here must not reach the app. */
    void storeAfterwards(Connection connection, Recording recording) {
        if (recording.feeds.isEmpty()) {
            return;
        }
        try {
            if (connection.getAutoCommit()) {
                connection.setAutoCommit(false);
                try {
                    commit(connection, recording);
                } finally {
                    connection.setAutoCommit(true);
                }
            } else {
                connection.rollback();
                commit(connection, recording);
            }
        } catch (SQLException e) {
            log.warn("A write outside a transaction could not be recorded; the next scan will find it.", e);
        }
    }

    private void store(Connection connection, Recording recording) throws SQLException {
        List<PendingRow> rows = new ArrayList<>(1);
        recording.feeds.forEach(
                (feed, keys) -> rows.addAll(PendingRow.of(feed.id(), keys.toStore(triggered.getAsBoolean()))));
        if (rows.isEmpty() || (!recording.wrote && connection.isReadOnly())) {
            return;
        }
        try {
            pending.addBeforeCommit(connection, rows);
        } catch (UncategorizedSQLException e) {
            String state = Sql.stateOf(e);
            // Then there is nothing to commit, and the app gets what its driver would have given it without us.
            if (!state.equals(ALREADY_FAILED) && !(state.equals(READ_ONLY) && !recording.wrote)) {
                SQLException failure = e.getSQLException() == null ? new SQLException(e) : e.getSQLException();
                try {
                    connection.rollback();
                } catch (SQLException broken) {
                    failure.addSuppressed(broken);
                }
                throw failure;
            }
        }
    }
}
