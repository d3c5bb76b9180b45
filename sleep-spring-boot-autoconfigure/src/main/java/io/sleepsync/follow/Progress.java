package io.sleepsync.follow;

import io.sleepsync.store.Cursor;
import io.sleepsync.store.Database;
import io.sleepsync.store.FollowerRow;
import io.sleepsync.store.FollowerRow.Mode;
import io.sleepsync.store.FollowerTable;
import io.sleepsync.store.Sql;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Where a follower stands. Whatever it stores counts only while its term lasts. */
final class Progress {

    /** Another instance has taken over, or a command has come. */
    static final class TermOver extends CancellationException {
        private static final long serialVersionUID = 1L;
    }

    /** What a target does before a checkpoint, which it may store in a transaction of its own. */
    interface Step {
        void run(Delivery delivery) throws Exception;
    }

    private final Source<?> source;
    private final Database database;
    private final FollowerTable table;
    private final FollowerRow term;
    private final Halt halt;

    private Cursor checkpoint = Cursor.START;
    private boolean resyncing;
    private long lag;

    Progress(Source<?> source, Database database, FollowerRow term, Halt halt) {
        this.source = source;
        this.database = database;
        this.table = new FollowerTable(database);
        this.term = term;
        this.halt = halt;
    }

    /** Goes back to what is stored, and returns that. */
    FollowerRow load() {
        FollowerRow stored = table.find(term.name())
                .filter(row -> row.term() == term.term() && row.mode() == Mode.ACTIVE)
                .orElseThrow(TermOver::new);
        checkpoint = stored.checkpoint();
        resyncing = stored.resyncing();
        lag = stored.lag();
        return stored;
    }

    Cursor checkpoint() {
        return checkpoint;
    }

    boolean resyncing() {
        return resyncing;
    }

    /** For a target's work that leaves the checkpoint where it is. */
    Delivery inPlace() {
        return new Handover(checkpoint, lag, resyncing);
    }

    void advance(Batch<?> batch, Step step) throws Exception {
        move(new Handover(batch.end(), batch.pending(), resyncing), step);
    }

    void beginResync(Step step) throws Exception {
        move(new Handover(Cursor.START, lag, true), step);
    }

    void finishResync(Step step) throws Exception {
        move(new Handover(checkpoint, 0, false), step);
    }

    /** Counts a failure, of the target on this batch if there is one. */
    void fail(Mode mode, String reason, @Nullable Batch<?> batch) {
        if (batch == null) {
            table.fail(term, mode, reason, null, 0, lag);
        } else {
            int items = batch.items().size();
            table.fail(term, mode, reason, batch.end().seq(), items, items + batch.pending());
        }
    }

    private void move(Handover to, Step step) throws Exception {
        step.run(to);
        if (!to.stored) {
            database.write(to::checkpoint);
        }
        checkpoint = to.end;
        lag = to.pending;
        resyncing = to.inResync;
    }

    private final class Handover implements Delivery {

        private final Cursor end;
        private final long pending;
        private final boolean inResync;
        private boolean stored;

        Handover(Cursor end, long pending, boolean inResync) {
            this.end = end;
            this.pending = pending;
            this.inResync = inResync;
        }

        @Override
        public Halt halt() {
            return halt;
        }

        @Override
        public boolean resyncing() {
            return inResync;
        }

        @Override
        public Set<String> stillToCome(List<String> ids) throws InterruptedException {
            return ids.isEmpty() ? Set.of() : source.movedPast(end, ids, halt);
        }

        @Override
        public void checkpoint(Sql sql) {
            if (!table.advance(sql, term, end, inResync, pending)) {
                throw new TermOver();
            }
            source.passed(sql, end);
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
