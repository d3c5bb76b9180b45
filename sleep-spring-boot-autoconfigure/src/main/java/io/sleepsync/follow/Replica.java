package io.sleepsync.follow;

import io.sleepsync.store.Database;
import io.sleepsync.store.IdKeys;
import io.sleepsync.store.ListedIds;
import io.sleepsync.store.SetAside;
import io.sleepsync.store.Sql;
import io.sleepsync.wire.Backoff;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Keeps a {@link Copy} equal to a source: sets aside and retries what it refuses, and prunes it after a resync. */
public final class Replica implements Target<Document> {

    private static final Log log = LogFactory.getLog(Replica.class);

    private static final int STEP = 1000;

    private final String name;
    private final Database database;
    private final Copy copy;
    private final boolean prune;
    private final SetAside setAside;
    private final ListedIds listed;

    /** Epoch milliseconds; 0 while nothing is set aside, which spares a healthy replication every query about it. */
    private long nextRetry;

    public Replica(String name, Database database, Copy copy, boolean prune) {
        this.name = name;
        this.database = database;
        this.copy = copy;
        this.prune = prune;
        this.setAside = new SetAside(database, name);
        this.listed = new ListedIds(database, name);
    }

    @Override
    public void begin() {
        nextRetry = setAside.nextRetry();
    }

    @Override
    public void accept(Batch<Document> batch, Delivery delivery) throws InterruptedException {
        // CouchDB can list an id twice.
        Map<String, Document> latest = new LinkedHashMap<>();
        batch.items().forEach(document -> latest.put(document.id(), document));
        apply(List.copyOf(latest.values()), Map.of(), delivery, sql -> {
            if (prune && delivery.resyncing()) {
                listed.add(sql, List.copyOf(latest.keySet()));
            }
            delivery.checkpoint(sql);
        });
    }

    @Override
    public Duration tend(Delivery delivery) throws InterruptedException {
        if (nextRetry != 0 && nextRetry <= System.currentTimeMillis()) {
            List<Document> documents = new ArrayList<>();
            Map<String, Integer> attempts = new HashMap<>();
            for (SetAside.Entry entry : setAside.due(System.currentTimeMillis(), STEP)) {
                documents.add(new Document(entry.seq(), entry.id(), entry.deleted(), entry.body(), entry.origin()));
                attempts.put(entry.id(), entry.attempts());
            }
            apply(documents, attempts, delivery, delivery::guard);
        }
        return nextRetry == 0 ? Duration.ofDays(1) : Duration.ofMillis(nextRetry - System.currentTimeMillis());
    }

    @Override
    public void beginResync(Delivery delivery) {
        database.write(sql -> {
            listed.clear(sql);
            setAside.clear(sql);
            delivery.checkpoint(sql);
        });
    }

    @Override
    public void finishResync(Delivery delivery) throws InterruptedException {
        List<String> ids = prune ? copy.ids(null, STEP, delivery.halt()) : List.of();
        while (!ids.isEmpty()) {
            List<String> unlisted = listed.unlisted(ids);
            Set<String> moved = delivery.stillToCome(unlisted);
            List<Document> gone = unlisted.stream()
                    .filter(id -> !moved.contains(id))
                    .map(id -> new Document("0", id, true, null, null))
                    .toList();
            apply(gone, Map.of(), delivery, delivery::guard);
            ids = copy.ids(ids.get(ids.size() - 1), STEP, delivery.halt());
        }
        // One transaction: pruning again with an empty list would remove everything.
        database.write(sql -> {
            listed.clear(sql);
            delivery.checkpoint(sql);
        });
    }

    /** Ends with each document written or set aside, in the transaction that runs {@code finish}. */
    private void apply(List<Document> documents, Map<String, Integer> attempts, Delivery delivery, Consumer<Sql> finish)
            throws InterruptedException {
        delivery.halt().check();
        List<String> superseded = nextRetry == 0
                ? List.of()
                : documents.stream().map(Document::id).toList();
        try {
            if (!documents.isEmpty()) {
                Consumer<Sql> forget = sql -> setAside.replace(sql, superseded, List.of());
                copy.write(documents, forget.andThen(finish), delivery.halt());
            }
            if (nextRetry == 0) {
                return;
            }
        } catch (Copy.Refused refused) {
            Map<Document, String> reasons = Sorting.of(documents, refused, copy, delivery);
            List<SetAside.Entry> entries = entriesOf(reasons, attempts);
            database.write(sql -> {
                setAside.replace(sql, superseded, entries);
                finish.accept(sql);
            });
            if (!attempts.isEmpty()) {
                copy.loosen(List.copyOf(reasons.keySet()), delivery::guard);
            } else if (!entries.isEmpty()) {
                log.warn(name + " has set " + entries.size() + " document(s) aside, to try again. The first is "
                        + Reasons.line(IdKeys.of(entries.get(0).id()) + ": "
                                + entries.get(0).reason()));
            }
        }
        nextRetry = setAside.nextRetry();
    }

    private static List<SetAside.Entry> entriesOf(Map<Document, String> reasons, Map<String, Integer> attempts) {
        long now = System.currentTimeMillis();
        List<SetAside.Entry> entries = new ArrayList<>();
        reasons.forEach((document, reason) -> {
            int attempt = attempts.getOrDefault(document.id(), 0) + 1;
            long retryAt = now + Backoff.after(attempt).toMillis();
            entries.add(new SetAside.Entry(
                    document.id(),
                    document.seq(),
                    document.deleted(),
                    document.body(),
                    document.origin(),
                    Reasons.line(reason),
                    attempt,
                    retryAt));
        });
        return entries;
    }
}
