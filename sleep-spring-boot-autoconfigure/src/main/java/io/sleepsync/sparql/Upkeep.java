package io.sleepsync.sparql;

import io.sleepsync.store.Daemons;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;

/** Keeps the turn during a long update, and settles an abandoned one without waiting for the next. */
public final class Upkeep implements SmartLifecycle {

    private static final Log LOG = LogFactory.getLog(Upkeep.class);
    private static final long PERIOD_SECONDS = 2;

    private final Updates updates;
    private @Nullable ScheduledExecutorService threads;

    public Upkeep(Updates updates) {
        this.updates = updates;
    }

    @Override
    public synchronized void start() {
        threads = Executors.newScheduledThreadPool(2, new Daemons("sparql"));
        threads.scheduleWithFixedDelay(
                new Chore("keep the turn for SPARQL updates", updates::keepTurn), 0, PERIOD_SECONDS, TimeUnit.SECONDS);
        threads.scheduleWithFixedDelay(
                new Chore("settle a SPARQL update whose answer was missed", updates::settleAbandoned),
                0,
                PERIOD_SECONDS,
                TimeUnit.SECONDS);
    }

    @Override
    public synchronized void stop() {
        if (threads != null) {
            // No interrupt: it would close the file of an embedded H2 database.
            threads.shutdown();
            threads = null;
        }
    }

    @Override
    public synchronized boolean isRunning() {
        return threads != null;
    }

    /** Below the web server's, so that updates keep their turn during a graceful shutdown. */
    @Override
    public int getPhase() {
        return 0;
    }

    /** Logs only the first of a run of failures. */
    private static final class Chore implements Runnable {

        private final String purpose;
        private final Runnable work;
        private boolean failing;

        Chore(String purpose, Runnable work) {
            this.purpose = purpose;
            this.work = work;
        }

        @Override
        public void run() {
            try {
                work.run();
                failing = false;
            } catch (RuntimeException e) {
                if (!failing) {
                    LOG.warn("Could not " + purpose + ", and will keep trying: " + e.getMessage());
                }
                failing = true;
            }
        }
    }
}
