package io.sleepsync.faults;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionException;
import org.springframework.transaction.support.TransactionTemplate;

/** Threads that have random transactions run: two for each instance. Many fail, as the faults intend. */
final class Writers implements AutoCloseable {

    private static final int THREADS = 4;

    private final List<Instance> instances;
    private final JdbcTemplate outside;
    private final AtomicLong stamps = new AtomicLong();
    private final Semaphore turns = new Semaphore(0, true);
    private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);

    /** They start paused. */
    Writers(List<Instance> instances, JdbcTemplate outside, Random seeds) {
        this.instances = instances;
        this.outside = outside;
        for (int i = 0; i < THREADS; i++) {
            Instance instance = instances.get(i % instances.size());
            Random random = new Random(seeds.nextLong());
            threads.submit(() -> {
                while (true) {
                    turns.acquire();
                    try {
                        write(instance, Write.values()[random.nextInt(Write.values().length)], random);
                    } finally {
                        turns.release();
                    }
                    Thread.sleep(100);
                }
            });
        }
    }

    void resume() {
        turns.release(THREADS);
    }

    /** Ends with one write of each kind, which also shows that the app has come through. */
    void pause(Random random) throws InterruptedException {
        turns.acquire(THREADS);
        for (Write kind : Write.values()) {
            Instance instance = instances.get(kind.ordinal() % instances.size());
            await("a write of the kind " + kind)
                    .atMost(Duration.ofMinutes(1))
                    .until(() -> write(instance, kind, random));
        }
    }

    long committedRows() {
        return outside.queryForObject("select coalesce(sum(row_count), 0) from committed", Long.class);
    }

    private boolean write(Instance instance, Write kind, Random random) throws InterruptedException {
        long stamp = stamps.incrementAndGet();
        long from = 1L + random.nextInt(Model.BUSY_DOGS - Write.BULK_ROWS);
        try {
            if (kind != Write.OTHER_PROGRAM) {
                return instance.post("/write?kind=" + kind + "&stamp=" + stamp + "&from=" + from);
            }
            new TransactionTemplate(new JdbcTransactionManager(outside.getDataSource()))
                    .executeWithoutResult(status -> {
                        Write.limitLockWaits(outside);
                        kind.record(outside, stamp, Write.upsert(outside, stamp, from));
                    });
            return true;
        } catch (IOException | DataAccessException | TransactionException e) {
            return false;
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
