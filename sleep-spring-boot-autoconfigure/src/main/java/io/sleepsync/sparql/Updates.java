package io.sleepsync.sparql;

import io.sleepsync.store.Database;
import io.sleepsync.store.Feed;
import io.sleepsync.store.Heads;
import io.sleepsync.store.SparqlTurn;
import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpResponse;
import java.util.List;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.apache.jena.sparql.modify.UsingList;
import org.springframework.dao.DataAccessException;

/**
 * Runs updates, each in its turn: work out the differences, record them, send the update, then publish or drop the
 * record. A record that is left over is settled before anything else is written.
 */
public final class Updates {

    private static final Log LOG = LogFactory.getLog(Updates.class);

    private final TripleStore store;
    private final int maxTriples;
    private final SparqlTurn turn;
    private final Turns turns;
    private final Notifications notifications;

    public Updates(TripleStore store, int maxTriples, Database database, Heads heads, Feed feed) {
        this.store = store;
        this.maxTriples = maxTriples;
        this.turn = new SparqlTurn(database, feed);
        this.turns = new Turns(turn, store.timeout());
        this.notifications = new Notifications(database, heads, feed, turn);
    }

    /** Returns the store's answer. */
    HttpResponse<byte[]> run(String text, UsingList dataset) {
        return turns.during(() -> {
            turn.recorded().ifPresent(this::settle);
            Budget budget = new Budget(maxTriples, store.timeout());
            // Parsed in the turn, so that waiting updates do not each hold many times their size in memory.
            List<Operation> operations = UpdateParser.parse(text, dataset, budget);
            StoredQuads before = new StoredQuads(store, budget);
            Planner.Plan plan = Planner.plan(operations, before);
            SparqlTurn.Update record = new SparqlTurn.Update(
                    Witness.of(plan.effective(), before),
                    !plan.effective().isEmpty(),
                    EntryWriter.write(text, plan.potential(), plan.effective()));
            if (!turn.record(record)) {
                throw Turns.busy();
            }
            return send(plan.text(), record);
        });
    }

    void settleAbandoned() {
        if (turn.hasAbandonedUpdate()) {
            turns.during(() -> {
                turn.recorded().ifPresent(this::settle);
                return true;
            });
        }
    }

    void keepTurn() {
        turns.keepAlive();
    }

    private HttpResponse<byte[]> send(String text, SparqlTurn.Update record) {
        HttpResponse<byte[]> answer;
        try {
            answer = store.update(text);
        } catch (ConnectException | HttpConnectTimeoutException e) {
            notifications.drop();
            throw TripleStore.noAnswer(e, " Nothing was written.");
        } catch (IOException e) {
            throw TripleStore.noAnswer(e, " It may have applied the update; if so, subscribers will be told.");
        }
        if (answer.statusCode() / 100 == 2) {
            try {
                notifications.publish(record);
            } catch (DataAccessException e) {
                LOG.warn("The store applied an update. Subscribers will be told once the database answers again.", e);
            }
        } else if (answer.statusCode() >= 400 && !isFromGateway(answer)) {
            notifications.drop();
        }
        return answer;
    }

    private void settle(SparqlTurn.Update record) {
        // The store may still be working on the update. With one writer at a time, it answers this one only afterwards.
        try {
            if (isFromGateway(store.update(TripleStore.EMPTY_UPDATE))) {
                throw new IOException("A gateway answered for the store");
            }
        } catch (IOException e) {
            throw TripleStore.noAnswer(e, " The outcome of an earlier update is still open, so nothing was written.");
        }
        if (store.select(record.witness(), row -> {}).isEmpty()) {
            notifications.drop();
        } else {
            notifications.publish(record);
        }
    }

    /** Such an answer says nothing of what the store did. Nor does a redirect, which may mean success. */
    private static boolean isFromGateway(HttpResponse<?> answer) {
        return answer.statusCode() >= 502;
    }
}
