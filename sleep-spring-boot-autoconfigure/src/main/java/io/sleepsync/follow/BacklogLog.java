package io.sleepsync.follow;

import java.time.Duration;
import java.util.function.LongSupplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Tells of a backlog that takes long, such as a first replication or a resync. */
final class BacklogLog {

    private static final Log log = LogFactory.getLog(BacklogLog.class);
    private static final Duration EVERY = Duration.ofSeconds(10);

    private final String follower;
    private final LongSupplier nanoTime;
    private long began;
    private long logged;
    private long firstBatch;
    private long done;

    BacklogLog(String follower, LongSupplier nanoTime) {
        this.follower = follower;
        this.nanoTime = nanoTime;
    }

    void delivered(int items, long pending) {
        long now = nanoTime.getAsLong();
        if (done == 0) {
            // The time before the first batch may have been spent waiting, so that batch says nothing of the speed.
            began = now;
            logged = now;
            firstBatch = items;
        }
        done += items;
        long seconds = Duration.ofNanos(now - began).toSeconds();
        if (pending == 0) {
            if (logged != began) {
                log.info("Follower " + follower + " has caught up: " + done + " changes in " + seconds + " s");
            }
            done = 0;
        } else if (now - logged >= EVERY.toNanos() && done > firstBatch) {
            logged = now;
            log.info("Follower " + follower + ": " + done + " of about " + (done + pending) + " changes, about "
                    + seconds * pending / (done - firstBatch) + " s left");
        }
    }
}
