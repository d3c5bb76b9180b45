package io.sleepsync.follow;

import io.sleepsync.store.Daemons;
import io.sleepsync.store.Database;
import io.sleepsync.store.FollowerRow;
import io.sleepsync.store.FollowerRow.Mode;
import io.sleepsync.store.FollowerTable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Takes and renews leases, and keeps one thread running for each follower that this instance holds. */
final class Supervisor {

    private static final Log log = LogFactory.getLog(Supervisor.class);

    private static final Duration POLL = Duration.ofSeconds(1);
    private static final Duration RENEWAL = Duration.ofSeconds(3);
    /** A second less than the lease, so that we stop before another instance can start. */
    private static final Duration TRUSTED = Duration.ofSeconds(9);

    private static final Duration SHUTDOWN = Duration.ofSeconds(3);

    private record Running(Follower<?> follower, long term, Halt halt, Thread thread) {}

    private final Database database;
    private final FollowerTable table;
    private final Map<String, Follower<?>> registered;
    private final String instance = UUID.randomUUID().toString();
    private final Map<String, Running> running = new HashMap<>();
    private final Semaphore wakeUps = new Semaphore(0);
    private final Thread thread = new Daemons("followers").newThread(this::supervise);
    private volatile boolean stopping;
    private long renewedAt = System.nanoTime();

    Supervisor(Database database, Map<String, Follower<?>> registered) {
        this.database = database;
        this.table = new FollowerTable(database);
        this.registered = registered;
    }

    void start() {
        thread.start();
    }

    void wake() {
        wakeUps.release();
    }

    void stop() {
        stopping = true;
        wake();
        try {
            thread.join(SHUTDOWN.plus(POLL).toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void supervise() {
        try {
            while (!stopping) {
                look();
                if (wakeUps.tryAcquire(POLL.toMillis(), TimeUnit.MILLISECONDS)) {
                    wakeUps.drainPermits();
                }
            }
            handOver();
        } catch (InterruptedException e) {
            haltAll();
        }
    }

    private void look() throws InterruptedException {
        try {
            if (!registered.isEmpty() || !running.isEmpty()) {
                reconcile();
            }
        } catch (RuntimeException | OutOfMemoryError e) {
            log.debug("The followers' leases could not be checked", e);
            if (!running.isEmpty() && System.nanoTime() - renewedAt > TRUSTED.toNanos()) {
                log.warn("The followers stop until their leases can be renewed: " + Reasons.describe(e));
                haltAll();
            }
        }
    }

    private void reconcile() throws InterruptedException {
        long now = System.nanoTime();
        if (now - renewedAt > RENEWAL.toNanos()) {
            table.renew(running.keySet(), instance);
            renewedAt = now;
        }
        // Copied first, so that a follower without a row is one that was removed, not one being added.
        Map<String, Follower<?>> known = Map.copyOf(registered);
        Map<String, FollowerRow> rows = new HashMap<>();
        table.all().forEach(row -> rows.put(row.name(), row));
        for (Running run : List.copyOf(running.values())) {
            String name = run.follower().name();
            FollowerRow row = rows.get(name);
            if (row == null || row.term() != run.term() || !run.follower().equals(known.get(name))) {
                run.halt().request();
                run.thread().join(20);
            }
            if (!run.thread().isAlive()) {
                running.remove(name);
            }
        }
        known.forEach((name, follower) -> {
            FollowerRow row = rows.get(name);
            if (row == null) {
                registered.remove(name, follower);
            } else if (row.mode() == Mode.ACTIVE
                    && row.route().equals(follower.route())
                    && !running.containsKey(name)) {
                if (row.owner() == null) {
                    table.claim(name, instance).ifPresent(claimed -> launch(follower, claimed));
                } else if (row.owner().equals(instance)) {
                    table.renew(List.of(name), instance);
                    launch(follower, row);
                }
            }
        });
    }

    private void launch(Follower<?> follower, FollowerRow term) {
        Halt halt = new Halt();
        Thread loop =
                new Daemons("follow-" + follower.name()).newThread(new FollowerLoop<>(follower, database, term, halt));
        running.put(follower.name(), new Running(follower, term.term(), halt, loop));
        loop.start();
    }

    /** Gives up the leases at once, except of followers that are still in the app's code. */
    private void handOver() throws InterruptedException {
        haltAll();
        long deadline = System.nanoTime() + SHUTDOWN.toNanos();
        List<String> ended = new ArrayList<>(registered.keySet());
        for (Running run : running.values()) {
            TimeUnit.NANOSECONDS.timedJoin(run.thread(), deadline - System.nanoTime());
            if (run.thread().isAlive()) {
                ended.remove(run.follower().name());
            }
        }
        try {
            table.release(ended, instance);
        } catch (RuntimeException e) {
            log.debug("The followers' leases are left to run out", e);
        }
    }

    private void haltAll() {
        running.values().forEach(run -> run.halt().request());
    }
}
