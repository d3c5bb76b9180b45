package io.sleepsync.web;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.springframework.context.SmartLifecycle;
import org.springframework.web.filter.ShallowEtagHeaderFilter;

/**
 * All the answers under way. It stops before the web server does, which would otherwise wait for every stream. Those
 * that arrive later are still answered, without waiting for changes.
 */
public final class Exchanges implements SmartLifecycle, AutoCloseable {

    private static final long GRACE_MILLIS = 2000;
    private static final long MAX_PARKED_BYTES = 16 << 20;

    /** Where requests cannot be asynchronous, waiting clients get a quarter of the usual 200 threads. */
    private static final long MAX_HELD_THREADS = 50;

    private final Workers workers;
    private final long maxWaiting;
    private final boolean keepsArrays;
    private final Map<Exchange, Long> open = new ConcurrentHashMap<>();
    private final AtomicLong placesTaken = new AtomicLong();
    private final AtomicLong parkedBytes = new AtomicLong();
    private volatile boolean running;
    private volatile boolean stopping;

    /**
     * Starts no thread before the first answer.
     *
     * @param readThreads also the most database connections that feed clients use at once
     * @param keepsArrays whether the container holds on to the array of an unfinished write, where Tomcat copies
     */
    public Exchanges(int readThreads, long maxWaiting, boolean keepsArrays) {
        this.keepsArrays = keepsArrays;
        this.workers = new Workers(readThreads);
        this.maxWaiting = maxWaiting;
    }

    /** Refuses one more live answer before the container's buffers for them all fill the app's heap. */
    void requireRoomToWait() {
        if (placesTaken.get() >= maxWaiting) {
            throw new HttpError(
                    503,
                    "unavailable",
                    "Too many clients are waiting (sleep.web.max-waiting-clients). Try again, or poll with feed=normal.");
        }
    }

    /**
     * Takes over the request, whose answer is created on the calling thread.
     *
     * @param places how many waiting clients it counts as
     */
    void serve(HttpServletRequest http, HttpServletResponse response, long places, Function<Exchange, Answer> answer)
            throws IOException {
        ShallowEtagHeaderFilter.disableContentCaching(http);
        if (BlockingOutlet.isNeededFor(http)) {
            BlockingOutlet outlet = new BlockingOutlet(http, response.getOutputStream());
            Exchange exchange = new Exchange(this, outlet, response);
            add(exchange, Math.max(places, (maxWaiting + MAX_HELD_THREADS - 1) / MAX_HELD_THREADS));
            exchange.open(outlet, answer);
            outlet.runToEnd(exchange);
        } else {
            AsyncContext async = http.startAsync();
            Exchange exchange = new Exchange(this, workers.writers(), (HttpServletResponse) async.getResponse());
            AsyncOutlet outlet = new AsyncOutlet(async, exchange);
            add(exchange, places);
            exchange.open(outlet, answer);
            outlet.listen();
        }
    }

    Workers workers() {
        return workers;
    }

    boolean keepsArrays() {
        return keepsArrays;
    }

    boolean isStopping() {
        return stopping;
    }

    private void add(Exchange exchange, long places) {
        open.put(exchange, places);
        placesTaken.addAndGet(places);
    }

    void remove(Exchange exchange) {
        placesTaken.addAndGet(-Objects.requireNonNull(open.remove(exchange)));
    }

    /** Asks to keep this much in memory for a client that cannot take it yet. All clients share one allowance. */
    boolean park(int bytes) {
        if (parkedBytes.addAndGet(bytes) <= MAX_PARKED_BYTES) {
            return true;
        }
        unpark(bytes);
        return false;
    }

    void unpark(int bytes) {
        parkedBytes.addAndGet(-bytes);
    }

    @Override
    public void start() {
        stopping = false;
        running = true;
    }

    @Override
    public void stop() {
        stopping = true;
        running = false;
        open.keySet().forEach(Exchange::signal);
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(GRACE_MILLIS);
        while (!open.isEmpty() && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
        }
        open.keySet().forEach(Exchange::abort);
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public void close() {
        workers.close();
    }
}
