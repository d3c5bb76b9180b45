package io.sleepsync.web;

import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedState;
import io.sleepsync.web.ChangesQuery.Mode;
import org.jspecify.annotations.Nullable;

/** Answers {@code _changes}: sends the rows up to a head, and in the live modes waits for later heads. */
final class ChangesAnswer implements Answer {

    private final Exchange exchange;
    private final Exchanges exchanges;
    private final Watchers watchers;
    private final Feed feed;
    private final ChangesQuery query;
    private final RowSender rows;
    private final Patience patience;

    private FeedState state;
    private Watchers.@Nullable Group group;
    private boolean unflushed;

    ChangesAnswer(
            Exchange exchange,
            Exchanges exchanges,
            Watchers watchers,
            Feed feed,
            ChangesQuery query,
            FeedState state,
            RowSender rows,
            Patience patience) {
        this.exchange = exchange;
        this.exchanges = exchanges;
        this.watchers = watchers;
        this.feed = feed;
        this.query = query;
        this.state = state;
        this.rows = rows;
        this.patience = patience;
        // A stream's client learns at once that it is connected.
        this.unflushed = query.mode().streams();
    }

    @Override
    public boolean proceed() {
        boolean live = query.mode() != Mode.NORMAL;
        if (live && patience.isLoginOver()) {
            rows.finish();
        } else if (rows.hasRows()) {
            sendRows();
        } else if (!live || isComplete()) {
            rows.finish();
        } else {
            return awaitChange();
        }
        return true;
    }

    @Override
    public void paused() {
        rows.pause();
    }

    @Override
    public void closed() {
        rows.dropAll();
        if (group != null) {
            watchers.leave(feed, exchange);
        }
    }

    private void sendRows() {
        long before = rows.sent();
        rows.proceed();
        if (rows.sent() > before) {
            patience.sentRows();
            unflushed = true;
        }
    }

    private boolean isComplete() {
        return rows.isAtLimit()
                || (query.mode() == Mode.LONGPOLL && rows.sent() > 0)
                || patience.isTimedOut()
                || exchanges.isStopping();
    }

    private boolean awaitChange() {
        rows.dropAll();
        if (group == null) {
            group = watchers.join(feed, exchange);
        }
        FeedState latest = group.latest();
        if (unflushed) {
            unflushed = false;
            exchange.flush();
        } else if (patience.isHeartbeatDue()) {
            exchange.send(query.selection().format().heartbeat());
            exchange.flush();
            patience.sentHeartbeat();
        } else if (latest == null || latest.head() <= state.head()) {
            exchange.signalIn(patience.untilNextCheck());
            return false;
        } else if (latest.uuid().equals(state.uuid())) {
            state = latest;
            rows.extend(latest.head());
        } else {
            endAfterReset(latest);
        }
        return true;
    }

    /** The client gets its 410 now if the status has not gone out, and otherwise when it comes back. */
    private void endAfterReset(FeedState latest) {
        if (!exchange.response().isCommitted()) {
            latest.checkCursor(state.head());
        }
        rows.finish();
    }
}
