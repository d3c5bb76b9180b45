package io.sleepsync.autoconfigure;

import io.sleepsync.publish.FeedReport;
import io.sleepsync.store.Database;
import io.sleepsync.store.Failures;
import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedStatus;
import io.sleepsync.store.Feeds;
import io.sleepsync.store.Pending;
import io.sleepsync.store.ScanProgress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A feed as the endpoint shows it.
 *
 * @param failures the first of the rows whose documents cannot be built
 * @param publisher null for a feed that has no table, and so is {@code scan}
 */
record FeedDescriptor(
        String path,
        long lastSeq,
        long pendingKeys,
        List<Failures.Failure> failures,
        @Nullable Publisher publisher,
        @Nullable Scan scan) {

    private static final int FAILURES_SHOWN = 20;

    /** The publisher of the instance that answers. */
    record Publisher(
            long lagMillis,
            long published,
            long uncaptured,
            @Nullable String error) {}

    /** The scan, whichever instance runs it. Only that instance knows the error. */
    record Scan(
            ScanProgress.Phase phase,
            boolean requested,
            long rowsDone,
            long rows,
            @Nullable String error) {}

    static FeedDescriptor of(Feed feed, @Nullable FeedReport report, Database database) {
        FeedStatus status = new Feeds(database).status(feed);
        ScanProgress pass = database.read(sql -> ScanProgress.load(sql, feed));
        boolean requested = status.scansRequested() > pass.served();
        return new FeedDescriptor(
                feed.path(),
                status.state().head(),
                new Pending(database).countKeys(feed),
                new Failures(database).due(feed, Long.MAX_VALUE, FAILURES_SHOWN),
                report == null
                        ? null
                        : new Publisher(
                                report.lag().toMillis(),
                                report.published(),
                                report.foundByScan(),
                                report.publisherError()),
                report == null
                        ? null
                        : new Scan(pass.phase(), requested, pass.passRows(), pass.tableRows(), report.scanError()));
    }
}
