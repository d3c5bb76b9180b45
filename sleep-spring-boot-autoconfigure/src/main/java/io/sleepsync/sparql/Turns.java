package io.sleepsync.sparql;

import io.sleepsync.store.SparqlTurn;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.dao.DataAccessException;

/** Lets one update run at a time: first among this instance's threads, then among the instances. */
final class Turns {

    private static final Log LOG = LogFactory.getLog(Turns.class);

    /** Each waiting update holds a request thread, and a stuck store must not take them all from the app. */
    private static final int MAX_WAITING = 100;

    private static final long POLL_MILLIS = 10;

    private final ReentrantLock local = new ReentrantLock(true);
    private final SparqlTurn lease;
    private final Duration patience;
    private volatile boolean holding;

    Turns(SparqlTurn lease, Duration patience) {
        this.lease = lease;
        this.patience = patience;
    }

    <T> T during(Supplier<T> work) {
        long deadline = System.nanoTime() + patience.toNanos();
        try {
            if (local.getQueueLength() >= MAX_WAITING || !local.tryLock(patience.toNanos(), TimeUnit.NANOSECONDS)) {
                throw busy();
            }
            try {
                return underLease(deadline, work);
            } finally {
                local.unlock();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw busy();
        }
    }

    /** To be called well within the lease's ten seconds. */
    void keepAlive() {
        if (holding) {
            lease.extend();
        }
    }

    private <T> T underLease(long deadline, Supplier<T> work) throws InterruptedException {
        while (!lease.tryTake()) {
            if (System.nanoTime() - deadline > 0) {
                throw busy();
            }
            Thread.sleep(POLL_MILLIS);
        }
        holding = true;
        try {
            return work.get();
        } finally {
            holding = false;
            try {
                lease.release();
            } catch (DataAccessException e) {
                LOG.warn("Could not give up the turn for SPARQL updates; it ends by itself within 10 seconds", e);
            }
        }
    }

    static Refusal busy() {
        return new Refusal(
                503,
                "busy",
                "The update did not get its turn, since others are running. Nothing was written; try again.");
    }
}
