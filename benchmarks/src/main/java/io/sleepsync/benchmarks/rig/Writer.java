package io.sleepsync.benchmarks.rig;

import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;

/** Writes rows 1, 2, 3 and so on of one entity through an app's JPA. */
public final class Writer {

    private static final int BULK = 1000;

    private final AtomicLong inserted = new AtomicLong();
    private final App app;
    private final LongFunction<Object> rows;

    public Writer(App app, LongFunction<Object> rows) {
        this.app = app;
        this.rows = rows;
    }

    public long inserted() {
        return inserted.get();
    }

    /** Inserts that many rows in one transaction. */
    public void insert(int count) {
        long last = inserted.addAndGet(count);
        app.transaction(entityManager -> {
            for (long n = last - count + 1; n <= last; n++) {
                entityManager.persist(rows.apply(n));
            }
        });
    }

    /** Inserts that many rows in large transactions, and returns the milliseconds. */
    public double load(int count) throws Exception {
        return Clock.millis(() -> {
            for (int left = count; left > 0; left -= BULK) {
                insert(Math.min(left, BULK));
            }
        });
    }

    /** Shares that many runs of a task among threads, and returns the milliseconds until the last has ended. */
    public static double inParallel(int threads, int runs, Runnable task) throws Exception {
        AtomicInteger left = new AtomicInteger(runs);
        Callable<Object> worker = Executors.callable(() -> {
            while (left.getAndDecrement() > 0) {
                task.run();
            }
        });
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            return Clock.millis(() -> {
                for (Future<Object> done : pool.invokeAll(Collections.nCopies(threads, worker))) {
                    done.get();
                }
            });
        } finally {
            pool.shutdown();
        }
    }
}
