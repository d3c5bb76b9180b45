package io.sleepsync.web;

import io.sleepsync.store.Span;
import io.sleepsync.wire.FeedFormat;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Sends the rows of a span to one client, a page at a time, as fast as the client takes them. */
final class RowSender {

    private static final int MAX_PAGE_ROWS = 4000;
    private static final int MIN_PAGE_ROWS = 16;
    /** About as much as the container has to keep when a client stops reading. */
    private static final int SLICE_BYTES = 32 << 10;
    /** For a client with an allowance. Tomcat passes through two more threads after each write, however large. */
    private static final int LARGE_SLICE_BYTES = 512 << 10;
    /** About the most that a page read ahead and a large slice take. */
    private static final int ALLOWANCE_BYTES = 3 << 20;
    /** A client that takes nothing for this long leaves its pages' room to others. */
    private static final long STALL_MILLIS = 1000;

    private final Exchange exchange;
    private final Exchanges exchanges;
    private final SharedReads reads;
    private final long limit;
    private final long epoch;

    private Selection selection;
    private Span rest;
    private @Nullable Page page;
    private SharedReads.@Nullable Reading ahead;
    private int allowance;
    private long lastTaken = System.nanoTime();
    private int nextRow;
    private int pageRows = MAX_PAGE_ROWS;
    private int parkedBytes;
    private long sent;
    private long lastSent;

    RowSender(Exchange exchange, Exchanges exchanges, SharedReads reads, ChangesQuery query, Span span, long epoch) {
        this.exchange = exchange;
        this.exchanges = exchanges;
        this.reads = reads;
        this.limit = query.limit();
        this.selection = query.selection();
        this.rest = span;
        this.epoch = epoch;
        this.lastSent = span.through();
    }

    long sent() {
        return sent;
    }

    boolean isAtLimit() {
        return sent == limit;
    }

    boolean hasRows() {
        return !isAtLimit() && rest.after() < rest.through();
    }

    /** Reads the next page, or sends the next slice of it. */
    void proceed() {
        lastTaken = System.nanoTime();
        if (allowance < ALLOWANCE_BYTES) {
            // The container has got rid of the slice that a stall left with it.
            shrinkAllowance(0);
        }
        if (page != null) {
            sendSlice(page);
            return;
        }
        SharedReads.Reading reading = ahead == null ? read(rest) : ahead;
        ahead = null;
        exchange.await(reading.rest(), next -> {
            // The database works on the next page while this one is encoded and sent.
            if (limit == ChangesQuery.NONE && next.after() < next.through() && getsAllowance()) {
                ahead = read(next);
            }
            exchange.await(reading.page(), read -> {
                page = read;
                nextRow = 0;
            });
        });
    }

    /** Goes on to a later head, once all rows up to the last one are sent. */
    void extend(long head) {
        // The client may by now have the rows that later tombstones delete.
        selection = selection.withTombstones();
        rest = rest.through(head);
        // Not for the history: the changelog's row may have moved on, and leave no trace in this span.
        if (rest.feed().partitioning().isSplit() && !selection.history()) {
            exchange.await(reads.isTouched(rest), touched -> rest = touched ? rest : rest.after(head));
        }
    }

    /** Ends the answer with the cursor to resume from, and the number of rows after it. */
    void finish() {
        if (rest.after() >= rest.through() || selection.format().isSleep()) {
            finish(0);
        } else {
            exchange.await(reads.count(rest, selection), this::finish);
        }
    }

    /** Keeps pages for a client that does not read only briefly, and while there is room. Else they are read again. */
    void pause() {
        if (page != null && parkedBytes == 0) {
            if (exchanges.park(page.bytes().length)) {
                parkedBytes = page.bytes().length;
            } else {
                dropUnsent();
            }
        }
        if (parkedBytes == 0 && allowance < ALLOWANCE_BYTES) {
            return;
        }
        long millisLeft = STALL_MILLIS - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - lastTaken);
        if (millisLeft > 0) {
            exchange.signalIn(millisLeft);
        } else {
            dropUnsent();
            shrinkAllowance(LARGE_SLICE_BYTES);
        }
    }

    /** Gives back all memory, once the container holds none of ours. */
    void dropAll() {
        dropPage();
        ahead = null;
        shrinkAllowance(0);
    }

    private SharedReads.Reading read(Span span) {
        int rows = selection.ids() == null ? (int) Math.min(pageRows, limit - sent) : pageRows;
        return reads.page(span, selection, rows, epoch);
    }

    private boolean getsAllowance() {
        if (allowance == 0 && exchanges.park(ALLOWANCE_BYTES)) {
            allowance = ALLOWANCE_BYTES;
        }
        return allowance == ALLOWANCE_BYTES;
    }

    private void shrinkAllowance(int most) {
        if (allowance > most) {
            exchanges.unpark(allowance - most);
            allowance = most;
        }
    }

    /** The page read ahead goes too, since it starts after the rows that are dropped. */
    private void dropUnsent() {
        if (page != null) {
            pageRows = Math.max(MIN_PAGE_ROWS, nextRow);
        }
        dropPage();
        ahead = null;
    }

    private void dropPage() {
        page = null;
        exchanges.unpark(parkedBytes);
        parkedBytes = 0;
    }

    private void sendSlice(Page from) {
        int[] starts = from.starts();
        int last = (int) Math.min(from.size(), nextRow + Math.min(limit - sent, from.size()));
        int bytes = starts[last] - starts[nextRow] > SLICE_BYTES && getsAllowance() ? LARGE_SLICE_BYTES : SLICE_BYTES;
        int end = nextRow;
        while (end < last && starts[end] - starts[nextRow] < bytes) {
            end++;
        }
        if (end > nextRow) {
            int skipped = 0;
            if (sent == 0) {
                exchange.send(selection.format().opening());
                skipped = selection.format().separator().length();
            }
            exchange.send(from.bytes(), starts[nextRow] + skipped, starts[end]);
            sent += end - nextRow;
            nextRow = end;
            lastSent = from.seqs()[end - 1];
            rest = Page.past(rest, lastSent, selection.descending());
        }
        if (nextRow == from.size()) {
            rest = from.rest();
            pageRows = Math.min(MAX_PAGE_ROWS, pageRows * 2);
            dropPage();
        }
    }

    private void finish(long pending) {
        long cursor = pending == 0 && limit > 0 ? rest.through() : rest.after();
        FeedFormat format = selection.format();
        exchange.send((sent == 0 ? format.opening() : "")
                + format.closing(selection.descending() ? lastSent : cursor, pending));
        exchange.end();
    }
}
