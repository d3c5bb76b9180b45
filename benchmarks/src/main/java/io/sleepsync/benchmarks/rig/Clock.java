package io.sleepsync.benchmarks.rig;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;

/** Times work, and waits for it. */
public final class Clock {

    /** No step of any scenario takes this long unless it is stuck. */
    static final Duration PATIENCE = Duration.ofMinutes(2);

    private Clock() {}

    public static double millis(Work work) throws Exception {
        long start = System.nanoTime();
        work.run();
        return millisSince(start);
    }

    public static double millisSince(long start) {
        return (System.nanoTime() - start) / 1e6;
    }

    public static double perSecond(long count, double millis) {
        return count * 1000 / millis;
    }

    /** Pauses for 1% of the time waited so far, which keeps both the error and the cost of asking small. */
    public static void await(String what, Callable<Boolean> condition) throws Exception {
        long start = System.nanoTime();
        while (!condition.call()) {
            long waited = System.nanoTime() - start;
            if (waited > PATIENCE.toNanos()) {
                throw new TimeoutException("Gave up waiting for " + what);
            }
            LockSupport.parkNanos(Math.max(200_000, waited / 100));
        }
    }

    /** A step that may fail its scenario. */
    @FunctionalInterface
    public interface Work {
        void run() throws Exception;
    }
}
