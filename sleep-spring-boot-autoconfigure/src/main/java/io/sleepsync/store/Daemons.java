package io.sleepsync.store;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes all of SLEEP's threads. They inherit nothing, such as a tenant or a login, from the request that starts one. */
public final class Daemons implements ThreadFactory {

    private final ClassLoader classLoader = Thread.currentThread().getContextClassLoader();
    private final AtomicInteger count = new AtomicInteger();
    private final String job;

    public Daemons(String job) {
        this.job = job;
    }

    @Override
    public Thread newThread(Runnable work) {
        Thread thread = new Thread(null, work, "sleep-" + job + "-" + count.incrementAndGet(), 0, false);
        thread.setContextClassLoader(classLoader);
        thread.setDaemon(true);
        return thread;
    }
}
