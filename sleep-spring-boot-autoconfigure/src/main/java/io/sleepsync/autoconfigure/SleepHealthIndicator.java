package io.sleepsync.autoconfigure;

import io.sleepsync.follow.FollowerStatus;
import io.sleepsync.follow.Followers;
import io.sleepsync.publish.FeedReport;
import io.sleepsync.publish.Publishing;
import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedCatalog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.dao.DataAccessException;

/** Down only if a publisher has stalled. Error messages may quote rows, so they are left to the endpoint. */
record SleepHealthIndicator(FeedCatalog catalog, Publishing publishing, Followers followers, Duration stalledAfter)
        implements HealthIndicator {

    /** Boot leaves a status that it does not know out of the app's own, so a dead peer cannot take the app down. */
    private static final Status DEGRADED = new Status("DEGRADED");

    @Override
    public Health health() {
        List<String> problems = new ArrayList<>();
        boolean stalled = false;
        for (Feed feed : catalog.all()) {
            FeedReport report = publishing.report(feed);
            if (report != null) {
                stalled |= isStalled(report);
                addProblems("Feed " + feed.path(), report, problems);
            }
        }
        try {
            followers.statuses().forEach(follower -> addProblems(follower, problems));
        } catch (DataAccessException e) {
            problems.add("The followers' state cannot be read from the database");
        }
        return problems.isEmpty()
                ? Health.up().build()
                : Health.status(stalled ? Status.DOWN : DEGRADED)
                        .withDetail("problems", problems)
                        .build();
    }

    private boolean isStalled(FeedReport report) {
        return report.lag().compareTo(stalledAfter) > 0;
    }

    private void addProblems(String feed, FeedReport report, List<String> problems) {
        if (isStalled(report)) {
            problems.add(feed + " has published nothing for " + report.lag().toSeconds() + " s, although keys wait");
        } else if (report.publisherError() != null) {
            problems.add(feed + " failed to publish and is trying again");
        }
        if (report.failingRows() > 0) {
            problems.add(feed + " cannot build " + report.failingRows() + " document(s)");
        }
        if (report.scanError() != null) {
            problems.add(feed + " cannot be scanned");
        }
    }

    private static void addProblems(FollowerStatus follower, List<String> problems) {
        String name = "Follower " + follower.name();
        switch (follower.state()) {
            case PAUSED -> problems.add(name + " is paused");
            case NEEDS_RESYNC -> problems.add(name + " needs a resync");
            case RETRYING -> problems.add(name + " has failed " + follower.failures() + " time(s) in a row");
            case RUNNING, RESYNCING -> {}
        }
        if (follower.setAside() > 0) {
            problems.add(name + " has set aside " + follower.setAside() + " document(s) that its target refused");
        }
    }
}
