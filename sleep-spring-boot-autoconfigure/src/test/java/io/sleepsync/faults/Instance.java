package io.sleepsync.faults;

import io.sleepsync.testing.Daemon;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.TestApp;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** One of the app's instances: a name and a port, and the process that has them now. */
final class Instance implements AutoCloseable {

    final String name;
    final int port = Daemon.freePort();

    private final Path logs;
    private final Db.Instance database;
    private final String[] settings;
    private volatile boolean serving;
    private Daemon process;
    private boolean upgraded;
    private int starts;

    Instance(String name, Path logs, Db.Instance database, String[] settings) throws IOException {
        this.name = name;
        this.logs = logs;
        this.database = database;
        this.settings = settings;
    }

    void start() throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xms256m",
                "-Xmx512m",
                "-Dtest.log=INFO",
                FaultApp.class.getName(),
                database.url() + "?ApplicationName=" + name,
                Boolean.toString(upgraded),
                "server.port=" + port,
                "spring.main.register-shutdown-hook=true",
                "spring.jpa.hibernate.ddl-auto=none",
                "spring.jpa.properties.hibernate.jdbc.batch_size=50",
                "spring.datasource.hikari.maximum-pool-size=6",
                "spring.datasource.hikari.connection-timeout=5000",
                "sleep.scan.interval=5s",
                "sleep.capture.triggers=" + Boolean.getBoolean("faults.triggers")));
        Collections.addAll(command, settings);
        ProcessBuilder java = new ProcessBuilder(command);
        java.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        process = Daemon.start(java, Files.createDirectory(logs.resolve(name + "-" + ++starts)), port);
        serving = true;
    }

    /** Whether a load balancer would send it requests. */
    boolean isServing() {
        return serving;
    }

    void upgrade() throws IOException {
        serving = false;
        process.shutDown();
        upgraded = true;
        start();
    }

    void freeze() throws IOException, InterruptedException {
        process.signal("STOP");
        serving = false;
    }

    void thaw() throws IOException, InterruptedException {
        process.signal("CONT");
        serving = true;
    }

    /** Returns whether it answered 200. */
    boolean post(String path) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .timeout(Duration.ofSeconds(60))
                .POST(HttpRequest.BodyPublishers.noBody())
                .build();
        return TestApp.HTTP
                        .send(request, HttpResponse.BodyHandlers.discarding())
                        .statusCode()
                == 200;
    }

    /** Sends SIGKILL. */
    @Override
    public void close() {
        if (process != null) {
            process.close();
        }
        serving = false;
    }
}
