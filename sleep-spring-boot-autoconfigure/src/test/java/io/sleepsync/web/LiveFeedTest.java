package io.sleepsync.web;

import static io.sleepsync.web.Kennel.add;
import static io.sleepsync.web.Kennel.assertRefused;
import static io.sleepsync.web.Kennel.awaitWaiting;
import static io.sleepsync.web.Kennel.head;
import static io.sleepsync.web.Kennel.ids;
import static io.sleepsync.web.Kennel.parse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sleepsync.testing.Db;
import io.sleepsync.testing.LogCapture;
import io.sleepsync.testing.OnBothDatabases;
import io.sleepsync.testing.TestApp;
import io.sleepsync.web.Kennel.Dog;
import io.sleepsync.web.Kennel.Note;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LiveFeedTest {

    @RegisterExtension
    static final Kennel KENNEL = new Kennel();

    @OnBothDatabases
    void oneWriteWakesMoreClientsThanThereAreThreadsOrConnections(Db db) throws IOException {
        TestApp app = KENNEL.on(db);
        List<Listener> clients = new ArrayList<>();
        for (int i = 0; i < 250; i++) {
            clients.add(new Listener(app, "/dogs/_changes?feed=longpoll&since=now&include_docs=true"));
        }
        awaitWaiting(app, 250);
        assertThat(app.get("/dogs/7").statusCode()).isEqualTo(200);

        app.persist(new Dog("wake", "Rex"));

        for (Listener client : clients) {
            try (client) {
                assertThat(client.head()).contains(" 200");
                assertThat(ids(parse(client.rest()).get("results"))).containsExactly("wake");
            }
        }
        awaitWaiting(app, 0);
    }

    @OnBothDatabases
    void waitsAsLongAsAskedWhateverTheContainersTimeout(Db db) {
        TestApp app = KENNEL.on(db);
        long head = head(app, "/dogs");
        long start = System.nanoTime();

        assertThat(app.json("/dogs/_changes?feed=longpoll&since=now&timeout=1200")
                        .get("results"))
                .isEmpty();
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(1200));
        assertThat(app.get("/dogs/_changes?feed=continuous&since=now&timeout=0").body())
                .isEqualTo("{\"last_seq\":" + head + ",\"pending\":0}\n");
    }

    @OnBothDatabases
    void streamsRowsAndHeartbeatsUntilTheLimit(Db db) throws IOException {
        TestApp app = KENNEL.on(db);
        long since = add(app, "c1");
        try (Listener client =
                new Listener(app, "/dogs/_changes?feed=continuous&heartbeat=20&timeout=0&limit=2&since=" + since)) {
            assertThat(client.head()).contains("X-Accel-Buffering: no");
            assertThat(client.row().get("id").asString()).isEqualTo("c1");
            assertThat(client.line()).isEmpty();
            add(app, "c2");
            assertThat(client.row().get("id").asString()).isEqualTo("c2");
            assertThat(client.rest()).isEqualTo("{\"last_seq\":" + (since + 2) + ",\"pending\":0}");
        }
    }

    @OnBothDatabases
    void eventSourceResumesAndAHeartbeatRevealsThatItLeft(Db db) throws IOException {
        TestApp app = KENNEL.on(db);
        long since = add(app, "v1", "v2");
        try (Listener client = new Listener(
                app, "/dogs/_changes?feed=eventsource&heartbeat=20&since=0", "Last-Event-ID: " + (since + 1))) {
            assertThat(client.head()).contains("text/event-stream");
            assertThat(client.line()).startsWith("data: {\"seq\":" + (since + 2) + ",\"id\":\"v2\"");
            assertThat(List.of(client.line(), client.line(), client.line(), client.line()))
                    .containsExactly("id: " + (since + 2), "", "event: heartbeat", "data: ");
        }
        awaitWaiting(app, 0);
    }

    @Test
    void anEventSourceFromNowCanResumeBeforeItsFirstRow() {
        TestApp app = KENNEL.on(Db.H2);
        String path = "/dogs/_changes?feed=eventsource&since=now&timeout=0";
        long head = add(app, "earlier") + 1;
        assertThat(app.get(path).body()).isEqualTo("id: " + head + "\nevent: heartbeat\ndata: \n\n");

        add(app, "meanwhile");
        assertThat(app.get(path, "Last-Event-ID", String.valueOf(head)).body())
                .startsWith("data: ")
                .contains("meanwhile");
    }

    @OnBothDatabases
    void aStreamSeesOnlyItsPartitionAndLaterDeletesDespiteActiveOnly(Db db) throws IOException {
        TestApp app = KENNEL.on(db);
        try (Listener ann = new Listener(app, "/users/ann/notes/_changes?feed=continuous&active_only=true")) {
            ann.head();
            app.persist(new Note("his", "bob"));
            head(app, "/users/bob/notes");
            app.persist(new Note("hers", "ann"));
            assertThat(ann.row().get("id").asString()).isEqualTo("hers");
            app.tx(entities -> entities.find(Note.class, "hers").owner = "bob");
            assertThat(ann.row().get("deleted").asBoolean()).isTrue();

            app.feed(Note.class).reset();
            long last = ann.row().get("last_seq").asLong();
            assertRefused(app.get("/users/ann/notes/_changes?since=" + last), 410, "reset");
        }
    }

    /** The container reuses the response of a client that has gone, so a late write would reach another. */
    @Test
    void clientsThatHangUpLeaveNoErrorAndDisturbNobody() throws IOException {
        TestApp app = KENNEL.on(Db.H2);
        long since = head(app, "/dogs");
        app.tx(entities ->
                IntStream.range(0, 40).forEach(i -> entities.persist(new Dog("up" + i, "x".repeat(10_000)))));
        await().atMost(Duration.ofSeconds(30)).until(() -> head(app, "/dogs") == since + 40);
        String own = app.get("/dogs/7").body();

        try (LogCapture log = new LogCapture()) {
            for (int i = 0; i < Integer.getInteger("fuzz.requests", 60); i++) {
                try (Listener client = new Listener(
                        app, "/dogs/_changes?feed=continuous&heartbeat=10&include_docs=true&since=" + since)) {
                    if (i % 2 == 0) {
                        client.head();
                    }
                }
                assertThat(app.get("/dogs/7").body()).isEqualTo(own);
            }
            awaitWaiting(app, 0);
            assertThat(log.lines()).noneMatch(line -> line.contains("Exception"));
        }
    }

    @Test
    void aLoggedInClientHasToAskAgainAfterAWhile() {
        ChangesQuery endless =
                new ChangesQuery(ChangesQuery.Mode.CONTINUOUS, null, 0, ChangesQuery.NONE, ChangesQuery.NONE, 1000);
        Patience anonymous = new Patience(endless, null, Duration.ofMillis(1));
        Patience user = new Patience(endless, new Access.Login("ann", () -> true), Duration.ofMillis(1));

        await().until(user::isLoginOver);
        assertThat(anonymous.isLoginOver()).isFalse();
    }

    /** More stalled clients than may keep their pages, so some have to read theirs again. */
    @Test
    void stalledClientsDelayNobodyMissNothingAndDoNotHoldUpShutdown() throws IOException {
        List<Listener> stalled = new ArrayList<>();
        TestApp app = Kennel.builder(Db.POSTGRES).start();
        try (app) {
            String name = "🐕".repeat(5000);
            app.tx(entities -> IntStream.range(0, 400).forEach(i -> entities.persist(new Dog("big" + i, name))));
            await().atMost(Duration.ofSeconds(60)).until(() -> head(app, "/dogs") == 400);
            for (int i = 0; i < 14; i++) {
                stalled.add(new Listener(app, "/dogs/_changes?include_docs=true"));
                stalled.get(i).head();
            }
            List<String> all = ids(app.json("/dogs/_changes?include_docs=true").get("results"));
            assertThat(all).hasSize(400);
            int forOthers = 8 << 20;
            Exchanges exchanges = app.bean(Exchanges.class);
            await().atMost(Duration.ofSeconds(20)).until(() -> exchanges.park(forOthers));
            exchanges.unpark(forOthers);
            for (Listener client : List.of(stalled.get(13), stalled.get(0))) {
                assertThat(ids(parse(client.rest()).get("results"))).isEqualTo(all);
            }

            try (Listener waiting = new Listener(app, "/dogs/_changes?feed=continuous&since=now&heartbeat=true");
                    LogCapture log = new LogCapture()) {
                waiting.head();
                app.close();
                assertThat(waiting.rest()).isEqualTo("{\"last_seq\":400,\"pending\":0}");
                assertThat(log.lines()).noneMatch(line -> line.contains("Shutdown phase"));
            }
        } finally {
            for (Listener client : stalled) {
                client.close();
            }
        }
    }
}
