package io.sleepsync.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Many waiting clients on a small app: a pool of five connections, and open-in-view on. */
class CrowdIT {

    private static final int CLIENTS = 5000;

    private final List<WaitingClient> opened = new ArrayList<>();

    @AfterEach
    void hangUp() throws IOException {
        close(opened);
    }

    @Test
    void byDefaultTheClientsThatWouldFillTheHeapAreRefused() throws IOException {
        try (SampleJar app = SampleJar.start()) {
            List<Integer> statuses = new ArrayList<>();
            for (WaitingClient client : knock(app, "continuous", 3000)) {
                statuses.add(client.status());
            }
            assertThat(statuses).containsOnly(200, 503);
            assertThat(Collections.frequency(statuses, 200)).isBetween(900, 1100);

            app.add("Famous");
            opened.get(0).awaitText("Famous");
        }
    }

    @Test
    void fiveThousandFitIn256MegabytesOnJetty() throws IOException {
        holdUpNeitherRequestsNorShutdown(SampleJar.onJetty("-Xmx256m"));
    }

    /** Tomcat keeps its buffers for every open request, whatever the app does with it. */
    @Test
    void fiveThousandFitIn512MegabytesOnTomcatWithSmallerBuffers() throws IOException {
        holdUpNeitherRequestsNorShutdown(List.of(
                "-Xmx512m",
                "-Dloader.path=" + Path.of("target/test-classes").toAbsolutePath(),
                "-Dspring.main.sources=" + SmallerBuffers.class.getName(),
                "-Dsleep.web.max-waiting-clients=" + (CLIENTS + 100)));
    }

    private void holdUpNeitherRequestsNorShutdown(List<String> jvmOptions) throws IOException {
        try (SampleJar app = SampleJar.start(
                jvmOptions, "--spring.datasource.hikari.maximum-pool-size=5", "--spring.jpa.open-in-view=true")) {
            List<WaitingClient> polls = connect(app, "longpoll", CLIENTS / 2);
            List<WaitingClient> streams = connect(app, "continuous", CLIENTS / 4);
            streams.addAll(connect(app, "eventsource", CLIENTS / 4));

            for (int i = 0; i < 20; i++) {
                assertThat(app.names()).containsValue("Rex");
            }
            app.add("Famous");
            for (WaitingClient client : opened) {
                client.awaitText("Famous");
            }

            close(polls);
            streams.addAll(connect(app, "longpoll", polls.size()));
            long start = System.nanoTime();
            app.process().shutDown();
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(5));
            for (WaitingClient client : streams) {
                client.awaitCleanEnd();
            }
            assertThat(app.process().log()).doesNotContain("ERROR", "OutOfMemoryError");
        }
    }

    private List<WaitingClient> connect(SampleJar app, String mode, int count) throws IOException {
        List<WaitingClient> clients = knock(app, mode, count);
        for (WaitingClient client : clients) {
            client.awaitAccepted();
        }
        return clients;
    }

    private List<WaitingClient> knock(SampleJar app, String mode, int count) throws IOException {
        long since = app.lastSeq();
        List<WaitingClient> clients = new ArrayList<>();
        for (int i = 1; i <= count; i++) {
            clients.add(new WaitingClient(app.port(), mode, since));
            if (i % 40 == 0) {
                // Lets the server's accept queue drain: a connection that overflows it is retried only after a second.
                try (WaitingClient poll = new WaitingClient(app.port(), "normal", since)) {
                    poll.awaitAccepted();
                }
            }
        }
        opened.addAll(clients);
        return clients;
    }

    private static void close(List<WaitingClient> clients) throws IOException {
        for (WaitingClient client : clients) {
            client.close();
        }
    }
}
