package io.sleepsync.benchmarks.rig;

import org.springframework.util.Assert;

/** Counts what a consumer gets, and notes when. */
public final class Arrivals {

    private long count;
    private long lastAt;

    synchronized void add(int arrived) {
        count += arrived;
        lastAt = System.nanoTime();
        notifyAll();
    }

    /** Returns the milliseconds from the start of the work until that many more have arrived. */
    public double millisUntil(int more, Clock.Work work) throws Exception {
        long total = count() + more;
        long start = System.nanoTime();
        work.run();
        return (awaitTotal(total) - start) / 1e6;
    }

    public synchronized long count() {
        return count;
    }

    /** Returns the {@link System#nanoTime} of the last arrival. */
    public synchronized long awaitTotal(long total) throws InterruptedException {
        long deadline = System.nanoTime() + Clock.PATIENCE.toNanos();
        while (count < total) {
            Assert.state(System.nanoTime() < deadline, "Only " + count + " of " + total + " arrived");
            wait(1000);
        }
        return lastAt;
    }
}
