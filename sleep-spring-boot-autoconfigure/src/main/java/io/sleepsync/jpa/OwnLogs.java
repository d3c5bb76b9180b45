package io.sleepsync.jpa;

import io.sleepsync.capture.Capture;
import io.sleepsync.follow.Document;
import io.sleepsync.store.Database;
import io.sleepsync.store.Feed;
import io.sleepsync.store.Feeds;
import java.sql.Connection;
import java.util.List;

/** The feeds of a replication's target. They remember where its changes came from, so that none goes round a ring. */
record OwnLogs(Database database, List<Feed> feeds) {

    /** Leaves out what has been here before: the table has that state already, or a newer one. */
    List<Document> withoutEchoes(List<Document> documents) {
        List<Document> news = documents;
        for (Feed feed : feeds) {
            // Not kept, since a reset on any instance changes it.
            String logId = new Feeds(database).state(feed).uuid();
            news = news.stream().filter(each -> !each.cameThrough(logId)).toList();
        }
        return news;
    }

    void recordOrigins(Connection connection, List<Document> documents) {
        Capture.record(connection, keys -> {
            for (Document document : documents) {
                String origin = document.origin();
                if (origin != null) {
                    feeds.forEach(feed -> keys.origin(feed, document.id(), origin));
                }
            }
        });
    }
}
