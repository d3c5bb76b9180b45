package io.sleepsync.benchmarks.rig;

import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.format.Json;
import io.sleepsync.benchmarks.model.Dog;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;

/** The embedded engine, turning the changes of the table of dogs into JSON. */
public final class Debezium implements AutoCloseable {

    private static final AtomicInteger STARTED = new AtomicInteger();

    private final String slot = "debezium" + STARTED.incrementAndGet();
    private final Arrivals arrivals = new Arrivals();
    private final Database database;
    private final DebeziumEngine<ChangeEvent<String, String>> engine;

    /** The engine's settings. */
    public enum Tuning {
        DEFAULT("Debezium, default", Duration.ofMillis(500)),
        TUNED("Debezium, tuned", Duration.ofMillis(1));

        public final String title;
        public final Duration pollInterval;

        Tuning(String title, Duration pollInterval) {
            this.title = title;
            this.pollInterval = pollInterval;
        }
    }

    /** Returns once the engine has delivered a first change, of row 0. */
    public Debezium(Database database, Tuning tuning) throws Exception {
        this.database = database;
        Properties settings = new Properties();
        settings.putAll(Map.of(
                "database.hostname",
                "127.0.0.1",
                "database.port",
                String.valueOf(database.port),
                "database.user",
                database.user,
                "database.dbname",
                database.name,
                "plugin.name",
                "pgoutput",
                "slot.name",
                slot,
                "slot.drop.on.stop",
                "true"));
        settings.putAll(Map.of(
                "name", slot,
                "topic.prefix", slot,
                "connector.class", "io.debezium.connector.postgresql.PostgresConnector",
                "offset.storage", "org.apache.kafka.connect.storage.MemoryOffsetBackingStore",
                "table.include.list", "public.dog",
                "snapshot.mode", "no_data"));
        if (tuning == Tuning.TUNED) {
            settings.putAll(Map.of(
                    "poll.interval.ms", String.valueOf(tuning.pollInterval.toMillis()),
                    "max.batch.size", "8192",
                    "max.queue.size", "65536",
                    "converter.schemas.enable", "false"));
        }
        engine = DebeziumEngine.create(Json.class)
                .using(settings)
                .notifying((events, committer) -> {
                    arrivals.add(events.size());
                    committer.markProcessed(events.get(events.size() - 1));
                    committer.markBatchFinished();
                })
                .build();
        new Thread(engine, slot).start();
        String streaming = "select count(*) from pg_replication_slots s join pg_stat_replication r"
                + " on r.pid = s.active_pid where s.slot_name = ? and r.state = 'streaming'";
        Clock.await("Debezium to stream", () -> database.number(streaming, slot) == 1);
        arrivals.millisUntil(1, () -> database.jdbc().update(Dog.INSERT_SERIES, 0, 0));
    }

    public Arrivals arrivals() {
        return arrivals;
    }

    @Override
    public void close() throws IOException {
        engine.close();
        database.jdbc().execute("truncate dog");
    }
}
