package io.sleepsync.publish;

import io.sleepsync.store.Feed;
import io.sleepsync.store.ScanProgress;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Tells of passes that take long, and once suggests triggers when requested ones keep doing so. */
final class ScanLog {

    private static final Log log = LogFactory.getLog(ScanLog.class);
    private static final Duration EVERY = Duration.ofSeconds(10);
    private static final Duration SLOW = Duration.ofSeconds(2);

    private final Feed feed;
    private final LongSupplier countRows;
    private boolean suggestTriggers;
    private boolean pastStartUp;
    private long began = System.nanoTime();
    private long logged = began;
    private long rowsAtStart = -1;
    private long total = -1;

    ScanLog(Feed feed, boolean triggers, LongSupplier countRows) {
        this.feed = feed;
        this.countRows = countRows;
        this.suggestTriggers = !triggers;
    }

    void passBegins() {
        began = System.nanoTime();
        logged = began;
        rowsAtStart = -1;
        total = -1;
    }

    void stepDone(ScanProgress pass, boolean last) {
        if (rowsAtStart < 0) {
            rowsAtStart = pass.passRows();
        }
        Duration taken = Duration.ofNanos(System.nanoTime() - began);
        String what = (pass.isBackfill() ? "Backfill" : "Scan") + " of feed " + feed.path();
        if (last) {
            if (logged != began) {
                log.info(what + " finished: " + pass.passRows() + " rows in " + taken.toSeconds() + " s");
            }
            suggestTriggersIfSlow(pass, taken);
        } else if (!pass.isPeriodic()
                && pass.phase() == ScanProgress.Phase.TABLE
                && pass.passRows() > rowsAtStart
                && System.nanoTime() - logged > EVERY.toNanos()) {
            logged = System.nanoTime();
            if (total < 0) {
                total = pass.isBackfill() ? countRows.getAsLong() : pass.tableRows();
            }
            long left = Math.max(0, total - pass.passRows());
            log.info(what + ": " + pass.passRows() + " of about " + total + " rows, about "
                    + taken.toSeconds() * left / (pass.passRows() - rowsAtStart) + " s left");
        }
    }

    private void suggestTriggersIfSlow(ScanProgress pass, Duration taken) {
        if (suggestTriggers && pastStartUp && !pass.isPeriodic() && taken.compareTo(SLOW) > 0) {
            suggestTriggers = false;
            log.warn("Feed " + feed.path() + " took " + taken.toSeconds() + " s to find what bulk SQL changed, by"
                    + " scanning " + pass.passRows() + " rows. With sleep.capture.triggers=true such writes arrive"
                    + " within milliseconds.");
        }
        pastStartUp = true;
    }
}
