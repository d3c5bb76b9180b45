package io.sleepsync.follow;

import io.sleepsync.CursorGoneException;
import io.sleepsync.store.Cursor;
import io.sleepsync.store.Database;
import io.sleepsync.store.FollowerRow;
import io.sleepsync.store.FollowerRow.Mode;
import io.sleepsync.store.FollowerTable;
import io.sleepsync.store.Sql;
import io.sleepsync.wire.Backoff;
import io.sleepsync.wire.RemoteFailure;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;

/** One follower for one term: reads, waits for its trigger, delivers, stores the checkpoint, and backs off. */
final class FollowerLoop<T> implements Runnable {

    private static final Log log = LogFactory.getLog(FollowerLoop.class);

    /** Below the idle time-outs of common proxies. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(25);

    private static final Duration RESYNC_POLL = Duration.ofMillis(500);

    private final Follower<T> follower;
    private final Database database;
    private final FollowerTable table;
    private final FollowerRow term;
    private final Halt halt;
    private final BacklogLog backlog;

    private Cursor checkpoint = Cursor.START;
    private boolean resyncing;
    private long lag;
    private int failures;
    private int limit;
    private @Nullable Batch<T> inHand;

    FollowerLoop(Follower<T> follower, Database database, FollowerRow term, Halt halt) {
        this.follower = follower;
        this.database = database;
        this.table = new FollowerTable(database);
        this.term = term;
        this.halt = halt;
        this.backlog = new BacklogLog(follower.name(), System::nanoTime);
        this.failures = term.failures();
    }

    @Override
    public void run() {
        try {
            while (attempt()) {
                halt.check();
            }
        } catch (InterruptedException e) {
            log.debug("Follower " + follower.name() + " stops on this instance");
        } finally {
            follower.source().rest();
        }
    }

    /** Follows from the stored checkpoint until something fails. Returns whether to try again. */
    private boolean attempt() throws InterruptedException {
        try {
            Optional<FollowerRow> stored =
                    table.find(follower.name()).filter(row -> row.term() == term.term() && row.mode() == Mode.ACTIVE);
            if (stored.isPresent()) {
                follow(stored.get());
            }
            return stored.isPresent();
        } catch (InterruptedException e) {
            throw e;
        } catch (TermOver e) {
            return false;
        } catch (Exception | LinkageError | AssertionError | VirtualMachineError e) {
            halt.check();
            backOff(e);
            return true;
        }
    }

    private void follow(FollowerRow stored) throws Exception {
        checkpoint = stored.checkpoint();
        resyncing = stored.resyncing();
        lag = stored.lag();
        limit = stored.failedItems() > 0
                ? stored.failedItems()
                : follower.pace().maxItems();
        follower.target().begin();
        try {
            if (stored.failures() > 0 || stored.failedItems() > 0) {
                drain(readNow());
            }
            while (resyncing) {
                resync();
            }
            while (true) {
                drain(awaitTrigger());
            }
        } catch (CursorGoneException e) {
            cursorGone(e);
        }
    }

    /** Returns the first batch of the next run. Until then changes are only counted, so any number may wait. */
    private Batch<T> awaitTrigger() throws Exception {
        Batch<T> first = read(checkpoint, tend(LONGEST_WAIT));
        long seen = first.items().size();
        if (seen == 0 || seen + first.pending() >= follower.pace().batchSize()) {
            return first;
        }
        long due = System.nanoTime() + follower.pace().interval().toNanos();
        Batch<T> latest = first;
        while (seen + latest.pending() < follower.pace().batchSize() && due - System.nanoTime() > 0) {
            latest = read(latest.end(), tend(Duration.ofNanos(due - System.nanoTime())));
            seen += latest.items().size();
        }
        return read(checkpoint, Duration.ZERO);
    }

    private void drain(Batch<T> first) throws Exception {
        Batch<T> batch = first;
        deliver(batch);
        while (batch.pending() > 0) {
            batch = readNow();
            deliver(batch);
        }
    }

    /** Only an empty read shows that all is listed: a row that changes during a read is left to the next one. */
    private void resync() throws Exception {
        Batch<T> batch = readNow();
        deliver(batch);
        if (!batch.items().isEmpty() || batch.pending() > 0) {
            return;
        }
        if (batch.behind()) {
            halt.sleep(RESYNC_POLL);
            return;
        }
        resyncing = false;
        Handover handover = new Handover(checkpoint, 0);
        follower.target().finishResync(handover);
        if (!handover.stored) {
            database.write(handover::checkpoint);
        }
        log.info("Follower " + follower.name() + " has resynced");
    }

    private Batch<T> readNow() throws Exception {
        return read(checkpoint, tend(Duration.ZERO));
    }

    private void deliver(Batch<T> batch) throws Exception {
        Handover handover = new Handover(batch.end(), batch.pending());
        if (!batch.items().isEmpty()) {
            inHand = batch;
            follower.target().accept(batch, handover);
            inHand = null;
        }
        if (!handover.stored && (failures > 0 || !batch.end().equals(checkpoint))) {
            database.write(handover::checkpoint);
        }
        if (failures > 0) {
            log.info("Follower " + follower.name() + " works again");
        }
        backlog.delivered(batch.items().size(), batch.pending());
        checkpoint = batch.end();
        lag = batch.pending();
        failures = 0;
        limit = follower.pace().maxItems();
    }

    private Batch<T> read(Cursor after, Duration wait) throws InterruptedException {
        halt.check();
        return follower.source().read(after, limit, wait, halt);
    }

    /** Gives the target its turn, and returns how long the next read may wait. */
    private Duration tend(Duration wanted) throws Exception {
        Duration allowed = follower.target().tend(new Handover(checkpoint, lag));
        long nanos = Math.min(LONGEST_WAIT.toNanos(), Math.min(wanted.toNanos(), allowed.toNanos()));
        return Duration.ofNanos(Math.max(0, nanos));
    }

    private void cursorGone(CursorGoneException gone) throws InterruptedException {
        String reason = Reasons.describe(gone);
        if (follower.target().beginResync(new Handover(checkpoint, lag))) {
            resyncing = true;
            database.write(new Handover(Cursor.START, lag)::checkpoint);
            log.warn("Follower " + follower.name() + " reads everything again: " + reason);
            halt.sleep(RESYNC_POLL);
        } else {
            log.warn("Follower " + follower.name() + " needs a resync: " + reason);
            table.fail(term, Mode.NEEDS_RESYNC, reason, null, 0, lag);
        }
    }

    private void backOff(Throwable failure) throws InterruptedException {
        failures++;
        int pauseAfter = follower.pace().pauseAfter();
        boolean pause = inHand != null && pauseAfter > 0 && failures >= pauseAfter;
        Duration delay = pause ? Duration.ZERO : Backoff.after(failures, failure);
        String reason = Reasons.describe(failure);
        String next = pause ? "is paused" : "tries again in " + delay.toMillis() + " ms";
        boolean withTrace = failures == 1 && !(failure instanceof RemoteFailure);
        log.warn("Follower " + follower.name() + " failed and " + next + ": " + reason, withTrace ? failure : null);
        try {
            Mode mode = pause ? Mode.PAUSED : Mode.ACTIVE;
            if (inHand == null) {
                table.fail(term, mode, reason, null, 0, lag);
            } else {
                int items = inHand.items().size();
                table.fail(term, mode, reason, inHand.end().seq(), items, items + inHand.pending());
            }
        } catch (DataAccessException e) {
            log.debug("The failure could not be recorded", e);
        }
        inHand = null;
        halt.sleep(delay);
    }

    /** Another instance has taken over, or a command has come. */
    private static final class TermOver extends CancellationException {
        private static final long serialVersionUID = 1L;
    }

    private final class Handover implements Delivery {

        private final Cursor end;
        private final long pending;
        private boolean stored;

        Handover(Cursor end, long pending) {
            this.end = end;
            this.pending = pending;
        }

        @Override
        public Halt halt() {
            return halt;
        }

        @Override
        public boolean resyncing() {
            return resyncing;
        }

        @Override
        public void checkpoint(Sql sql) {
            if (!table.advance(sql, term, end, resyncing, pending)) {
                throw new TermOver();
            }
            follower.source().passed(sql, end);
            stored = true;
        }

        @Override
        public void guard(Sql sql) {
            if (!table.hold(sql, term)) {
                throw new TermOver();
            }
        }
    }
}
