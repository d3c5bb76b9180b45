package io.sleepsync.web;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;

/**
 * Carries one {@link Answer} to one client, and holds a thread only while there is something to write. Any thread may
 * {@link #signal}, {@link #abort} or {@link #release} it; the other methods are for its answer.
 */
final class Exchange {

    /** How much more than the slice itself a client that stops reading may keep from being collected. */
    private static final int MAX_SPARE_BYTES = 16 << 10;

    private final Exchanges all;
    private final Executor executor;
    private final HttpServletResponse response;
    private final AtomicInteger signals = new AtomicInteger();
    private final Queue<Slice> unsent = new ArrayDeque<>(2);

    /** Keeps writes from a response that the container has taken back, and may have given to another request. */
    private final ReentrantLock lock = new ReentrantLock();

    private @Nullable Outlet outlet;
    private @Nullable Answer answer;
    private @Nullable Awaited<?> awaited;
    private @Nullable ScheduledFuture<?> alarm;
    private boolean flushWanted;
    private boolean ended;
    private volatile boolean aborted;

    private record Slice(byte[] bytes, int offset, int length) {}

    private record Awaited<T>(CompletableFuture<T> future, Consumer<T> then) {
        void deliver() {
            then.accept(future.join());
        }
    }

    Exchange(Exchanges all, Executor executor, HttpServletResponse response) {
        this.all = all;
        this.executor = executor;
        this.response = response;
    }

    /** Under the lock, since an answer can cause a signal while it is being created. */
    void open(Outlet outlet, Function<Exchange, Answer> answer) {
        lock.lock();
        try {
            this.outlet = outlet;
            this.answer = answer.apply(this);
        } finally {
            lock.unlock();
        }
    }

    /** For the status and headers, until something is sent. */
    HttpServletResponse response() {
        return response;
    }

    void send(String text) {
        send(text.getBytes(StandardCharsets.UTF_8));
    }

    void send(byte[] bytes) {
        send(bytes, 0, bytes.length);
    }

    void send(byte[] bytes, int from, int to) {
        if (all.keepsArrays() && bytes.length - (to - from) > MAX_SPARE_BYTES) {
            send(Arrays.copyOfRange(bytes, from, to));
        } else if (to > from) {
            unsent.add(new Slice(bytes, from, to - from));
        }
    }

    void flush() {
        flushWanted = true;
    }

    void end() {
        ended = true;
    }

    /** Holds the answer until the future is done. A failure ends the exchange. */
    <T> void await(CompletableFuture<T> future, Consumer<T> then) {
        awaited = new Awaited<>(future, then);
        if (!future.isDone()) {
            future.whenComplete((result, failure) -> signal());
        }
    }

    /** Or sooner, by an alarm that is already set: all the clients that a change wakes would queue up at the timer. */
    void signalIn(long millis) {
        long set = alarm == null ? 0 : alarm.getDelay(TimeUnit.MILLISECONDS);
        if (set <= 0 || set > millis) {
            cancelAlarm();
            alarm = all.workers().schedule(this::signal, millis);
        }
    }

    /** Has the exchange do what it can. Signals that arrive meanwhile cause one more run. */
    void signal() {
        if (signals.getAndIncrement() == 0) {
            executor.execute(() -> {
                int seen;
                do {
                    seen = signals.get();
                    run();
                } while (signals.addAndGet(-seen) != 0);
            });
        }
    }

    /** Breaks the response off, unless it can be finished without waiting. */
    void abort() {
        aborted = true;
        signal();
    }

    /** Gives up the response, and returns once no write to it is under way. */
    void release() {
        lock.lock();
        try {
            if (answer != null) {
                answer.closed();
                cancelAlarm();
                all.remove(this);
            }
        } finally {
            answer = null;
            awaited = null;
            unsent.clear();
            lock.unlock();
        }
    }

    private void run() {
        Outlet to;
        boolean complete;
        lock.lock();
        try {
            to = outlet;
            if (answer == null || to == null) {
                return;
            }
            try {
                complete = pump(to, answer);
            } catch (IOException | RuntimeException e) {
                // The client has gone. The answer's own failures do not come this far.
                complete = true;
            }
            if (!complete && !aborted) {
                return;
            }
            release();
        } finally {
            lock.unlock();
        }
        // Outside the lock: the container may hold its own while it waits for ours.
        if (complete) {
            to.complete();
        } else {
            to.breakOff();
        }
    }

    /** Returns whether the response is complete. */
    private boolean pump(Outlet to, Answer from) throws IOException {
        while (to.isReady()) {
            Slice next = unsent.poll();
            if (next != null) {
                to.stream().write(next.bytes(), next.offset(), next.length());
            } else if (ended) {
                return true;
            } else if (flushWanted) {
                flushWanted = false;
                to.stream().flush();
            } else if (!step(from)) {
                return false;
            }
        }
        from.paused();
        return false;
    }

    private boolean step(Answer from) {
        try {
            Awaited<?> waiting = awaited;
            if (waiting == null) {
                return from.proceed();
            }
            if (!waiting.future().isDone()) {
                return false;
            }
            awaited = null;
            waiting.deliver();
        } catch (RuntimeException | Error e) {
            // Also when out of memory: nothing else would ever end the request.
            fail(HttpError.of(e));
            return ended;
        }
        return true;
    }

    private void fail(HttpError error) {
        if (response.isCommitted()) {
            aborted = true;
            return;
        }
        unsent.clear();
        response.resetBuffer();
        response.setStatus(error.status());
        response.setContentType(JsonHttp.JSON);
        response.setHeader(HttpHeaders.CACHE_CONTROL, "no-store");
        send(error.json());
        end();
    }

    private void cancelAlarm() {
        if (alarm != null) {
            alarm.cancel(false);
        }
    }
}
