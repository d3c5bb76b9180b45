package io.sleepsync.benchmarks.rig;

import io.sleepsync.benchmarks.report.Figure;
import io.sleepsync.benchmarks.report.Recorder;
import io.sleepsync.benchmarks.report.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What a scenario works with. Closing it stops, newest first, all that the scenario has started. */
public final class Bench implements AutoCloseable {

    private final List<AutoCloseable> started = new ArrayList<>();
    private final Recorder recorder;
    private final double scale;
    private final int postgresPort;
    private final int couchPort;
    private final List<String> settings;
    private int databases;

    /** The settings, each as name=value, are given to every app. */
    public Bench(Recorder recorder, double scale, int postgresPort, int couchPort, List<String> settings) {
        this.recorder = recorder;
        this.scale = scale;
        this.postgresPort = postgresPort;
        this.couchPort = couchPort;
        this.settings = settings;
    }

    /** A number of rows, clients or rounds, as the scale option changes it. */
    public int scaled(int count) {
        return Math.max(1, (int) Math.round(count * scale));
    }

    public Rounds rounds(int warmUps, int measured) {
        return new Rounds((int) (warmUps * scale), scaled(measured));
    }

    public Figure figure(String work, Unit unit, double ours) {
        return recorder.figure(work, unit, ours);
    }

    /** A new, empty database. */
    public Database postgres() {
        String name = "bench" + ++databases;
        try (Database server = Database.postgres(postgresPort, "postgres")) {
            server.jdbc().execute("create database " + name);
        }
        return keep(Database.postgres(postgresPort, name));
    }

    /** A new, empty database in memory. */
    public Database h2() {
        return keep(Database.h2("bench" + ++databases));
    }

    public CouchDatabase couch() {
        return new CouchDatabase(couchPort, "bench" + ++databases);
    }

    /** An app made of the given entities and beans. */
    public App.Builder app(Database database, Class<?>... classes) {
        return new App.Builder(this, database, List.of(classes)).with(settings.toArray(String[]::new));
    }

    public <T extends AutoCloseable> T keep(T resource) {
        started.add(resource);
        return resource;
    }

    @Override
    public void close() throws Exception {
        while (!started.isEmpty()) {
            started.remove(started.size() - 1).close();
        }
    }

    /** A number as it is written in the name of a result. */
    public static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }
}
