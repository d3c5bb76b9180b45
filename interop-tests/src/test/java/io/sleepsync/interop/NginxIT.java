package io.sleepsync.interop;

import io.sleepsync.testing.Daemon;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Live feeds behind nginx, which by default holds an answer back until a buffer is full. */
class NginxIT {

    private static final String SETTINGS = """
            daemon off;
            master_process off;
            pid nginx.pid;
            events {}
            http {
              access_log off;
              client_body_temp_path temp;
              proxy_temp_path temp;
              fastcgi_temp_path temp;
              uwsgi_temp_path temp;
              scgi_temp_path temp;
              server {
                listen 127.0.0.1:%d;
                location / { proxy_pass %s; }
              }
            }
            """;

    private static SampleJar app;
    private static Daemon nginx;
    private static int port;

    @BeforeAll
    static void start() throws IOException {
        app = SampleJar.shared();
        port = Daemon.freePort();
        Path directory = Daemon.directory("nginx");
        Files.writeString(directory.resolve("nginx.conf"), SETTINGS.formatted(port, app.url("")));
        ProcessBuilder command =
                new ProcessBuilder("nginx", "-p", directory.toString(), "-c", "nginx.conf", "-e", "stderr");
        nginx = Daemon.start(command, directory, port);
    }

    @AfterAll
    static void stop() {
        nginx.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"longpoll", "continuous", "eventsource"})
    void aChangeIsNotHeldBack(String mode) throws IOException {
        try (WaitingClient client = new WaitingClient(port, mode, app.lastSeq())) {
            client.awaitAccepted();
            app.add("Proxied");
            client.awaitText("Proxied");
        }
    }

    @ParameterizedTest
    @EnumSource
    void replicatorsFollow(Replica.Kind kind) throws IOException {
        try (Replica replica = kind.of("http://127.0.0.1:" + port + "/dogs/_sync/db")) {
            replica.follow();
            replica.awaitNames(app.names());
            app.add("Proxied");
            replica.awaitNames(app.names());
        }
    }
}
