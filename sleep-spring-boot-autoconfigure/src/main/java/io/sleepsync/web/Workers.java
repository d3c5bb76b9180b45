package io.sleepsync.web;

import io.sleepsync.store.Daemons;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The few threads that serve all feed clients: some that may wait for the database, and some that never wait. */
final class Workers implements AutoCloseable {

    private static final int CORES = Runtime.getRuntime().availableProcessors();

    private final ExecutorService readers;
    private final ExecutorService writers = Executors.newFixedThreadPool(Math.min(CORES, 8), new Daemons("web-write"));
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, new Daemons("web-timer"));

    Workers(int readThreads) {
        this.readers = Executors.newFixedThreadPool(readThreads, new Daemons("web-read"));
        timer.setRemoveOnCancelPolicy(true);
    }

    <T> CompletableFuture<T> read(Supplier<T> query) {
        return CompletableFuture.supplyAsync(query, readers);
    }

    Executor writers() {
        return writers;
    }

    ScheduledFuture<?> schedule(Runnable task, long millis) {
        return timer.schedule(task, millis, TimeUnit.MILLISECONDS);
    }

    /** Interrupts no reader, since that closes an H2 database file. */
    @Override
    public void close() {
        timer.shutdownNow();
        readers.shutdown();
        writers.shutdown();
    }
}
