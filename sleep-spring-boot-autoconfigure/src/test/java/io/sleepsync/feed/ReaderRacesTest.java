package io.sleepsync.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sleepsync.testing.Db;
import io.sleepsync.testing.TestApp;
import java.io.BufferedInputStream;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A client or a round is held in the middle of its reading, while the app writes. */
class ReaderRacesTest {

    /** Together far more than sockets and the server hold for a client that does not read. */
    private static final long DOGS = 200;

    private static final String NAME = "x".repeat(200_000);

    @Test
    void rowsThatMoveWhileARequestPagesComeWithTheNextOne() throws Exception {
        try (TestApp app = TestApp.on(Db.POSTGRES)
                .with(Dog.class)
                .properties("spring.datasource.hikari.maximum-pool-size=2")
                .start()) {
            app.tx(em -> LongStream.rangeClosed(1, DOGS).forEach(id -> em.persist(new Dog(id, NAME))));
            awaitHead(app, DOGS);
            List<String> order = app.json("/dogs/_changes").findValuesAsString("id");
            List<String> moved = List.of(order.get(0), order.get(order.size() - 1));

            // As many stalled requests as connections, so the writes below show that they hold none.
            try (InputStream first = begin(app);
                    InputStream second = begin(app)) {
                app.tx(em -> moved.forEach(id -> em.find(Dog.class, Long.valueOf(id)).age = 1));
                awaitHead(app, DOGS + 2);

                for (InputStream stalled : List.of(first, second)) {
                    JsonNode answer = JsonMapper.shared().readTree(stalled);
                    assertThat(answer.get("results").valueStream())
                            .map(row -> row.get("id").asString())
                            .isEqualTo(order.subList(0, order.size() - 1));
                    assertThat(answer.get("last_seq").asLong()).isEqualTo(DOGS);
                }
            }
            assertThat(app.json("/dogs/_changes?since=" + DOGS).findValuesAsString("id"))
                    .containsExactlyInAnyOrderElementsOf(moved);
        }
    }

    /** A serializable round that had read the dog would make the renaming a pivot, which PostgreSQL aborts. */
    @Test
    void aRoundAbortsNoSerializableTransactionOfTheApp() {
        Gate gate = new Gate();
        Function<Dog, Object> gated = dog -> {
            if (Thread.currentThread().getName().startsWith("sleep-publish")) {
                gate.pass();
            }
            return dog;
        };
        Db.Instance database = Db.POSTGRES.create();
        database.outside().execute("create table visit (id int)");
        try (TestApp app = TestApp.on(database)
                .with(Dog.class)
                .withoutWeb()
                .bean(RacesTest.Mapper.class, new RacesTest.Mapper(gated))
                .properties("spring.datasource.hikari.transaction-isolation=TRANSACTION_SERIALIZABLE")
                .start()) {
            awaitHead(app, 0);
            gate.arm();
            app.persist(new Dog(1, "old"));
            gate.awaitArrival();
            try {
                OpenTransaction renaming = new OpenTransaction(app, em -> {
                    em.createNativeQuery("select count(*) from visit").getSingleResult();
                    em.find(Dog.class, 1L).name = "new";
                });
                app.jdbc().update("insert into visit values (1)");
                renaming.commit();
            } finally {
                gate.open();
            }

            assertThat(app.jdbc().queryForList("select name from dog", String.class))
                    .containsExactly("new");
        }
    }

    /** Returns once the first row has been sent, and reads no further. */
    private static InputStream begin(TestApp app) throws Exception {
        URI url = URI.create(app.url("/dogs/_changes?include_docs=true"));
        InputStream body = new BufferedInputStream(TestApp.HTTP
                .send(HttpRequest.newBuilder(url).build(), BodyHandlers.ofInputStream())
                .body());
        body.mark(100);
        body.readNBytes(100);
        body.reset();
        return body;
    }

    private static void awaitHead(TestApp app, long head) {
        await().atMost(Duration.ofSeconds(60))
                .until(
                        () -> app.feed(Dog.class).read("0", 0),
                        page -> !page.behind()
                                && head == app.jdbc().queryForObject("select head from sleep_feed", Long.class));
    }
}
