package io.sleepsync.follow;

import static io.sleepsync.follow.Kennel.kennel;
import static io.sleepsync.follow.Patience.eventually;
import static io.sleepsync.follow.Patience.steadily;
import static org.assertj.core.api.Assertions.assertThat;

import io.sleepsync.Change;
import io.sleepsync.SleepClient;
import io.sleepsync.follow.Kennel.Dog;
import io.sleepsync.jpa.DocumentBinder;
import io.sleepsync.jpa.EntityCopies;
import io.sleepsync.store.Cursor;
import io.sleepsync.store.Database;
import io.sleepsync.store.SetAside.Refusal;
import io.sleepsync.testing.CouchDb;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.OnBothDatabases;
import io.sleepsync.testing.TestApp;
import io.sleepsync.wire.RemoteFeed;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class CouchReplicationIT {

    private final CouchDb couch = CouchDb.shared();

    @OnBothDatabases
    void pushesAgreeWithAPullByCouchDb(Db db) {
        String local = couch.createDatabase();
        String relayed = couch.createDatabase();
        String pulled = couch.createDatabase();
        try (TestApp app = kennel(db)
                        .properties(
                                "sleep.replications.push.source=/dogs",
                                "sleep.replications.push.target=" + couch.urlWithCredentials(local))
                        .start();
                TestApp relay = kennel(Db.H2)
                        .withoutWeb()
                        .properties(
                                "sleep.replications.push.source=" + app.url("/dogs"),
                                "sleep.replications.push.target=" + couch.url(relayed),
                                "sleep.replications.push.target-headers.Authorization=" + couch.authorization(),
                                "sleep.replications.pull.source=" + app.url("/dogs"),
                                "sleep.replications.pull.target=" + couch.urlWithCredentials(pulled),
                                "sleep.replications.pull.replicate-url=" + couch.urlWithCredentials("/_replicate"))
                        .start()) {
            long rex = app.persist(new Dog("Rex")).id;
            long bo = app.persist(new Dog("Bo")).id;
            awaitNames(List.of(local, relayed, pulled), "Rex", "Bo");

            List<Followers> pushers = List.of(app.bean(Followers.class), relay.bean(Followers.class));
            pushers.forEach(followers -> followers.pause("push"));
            for (int i = 1; i <= 5; i++) {
                String name = "Rex " + i;
                app.tx(entities -> entities.find(Dog.class, rex).name = name);
                app.feed(Dog.class).read("0", 1);
            }
            app.tx(entities -> entities.remove(entities.find(Dog.class, bo)));
            pushers.forEach(followers -> followers.resume("push"));

            awaitNames(List.of(local, relayed, pulled), "Rex 5");
            assertThat(documents(local)).isEqualTo(documents(pulled)).isEqualTo(documents(relayed));
            assertThat(documents(local)).noneMatch(document -> document.has("_conflicts"));
        }
    }

    @Test
    void aRefusedDocumentIsRetriedAndAResyncPrunes() {
        String target = couch.createDatabase();
        String rule = "function(doc) { if (doc.name === 'Cat') throw({forbidden: 'dogs only'}); }";
        String design = target + "/_design/rule";
        String rev = couch.json("PUT", design, "{\"validate_doc_update\":\"" + rule + "\"}")
                .path("rev")
                .asString();
        try (TestApp app = kennel(Db.H2)
                .withoutWeb()
                .properties(
                        "sleep.replications.push.source=/dogs",
                        "sleep.replications.push.target=" + couch.urlWithCredentials(target))
                .start()) {
            app.tx(entities -> List.of("Cat", "Rex").forEach(name -> entities.persist(new Dog(name))));
            awaitNames(List.of(target), "Rex");
            eventually(
                    () -> assertThat(app.bean(Followers.class).statuses().get(0).refusals())
                            .extracting(Refusal::reason)
                            .containsExactly("forbidden: dogs only"));

            couch.json("PUT", design + "?rev=" + rev, "{}");
            couch.json("PUT", target + "/99", "{\"name\":\"Lost\"}");
            awaitNames(List.of(target), "Cat", "Rex", "Lost");

            app.feed(Dog.class).reset();
            awaitNames(List.of(target), "Cat", "Rex");
            assertThat(couch.send("GET", design, null).statusCode()).isEqualTo(200);
        }
    }

    @OnBothDatabases
    void couchDbFeedsAnEntityAClientAndAnotherCouchDb(Db db) {
        String source = couch.createDatabase();
        String copy = couch.createDatabase();
        couch.json("PUT", source + "/_design/views", "{}");
        try (TestApp app = kennel(db)
                .withoutWeb()
                .properties(
                        "sleep.replications.in.source=" + couch.urlWithCredentials(source),
                        "sleep.replications.in.target=Dog",
                        "sleep.replications.copy.source=" + couch.urlWithCredentials(source),
                        "sleep.replications.copy.target=" + couch.urlWithCredentials(copy),
                        "sleep.replications.copy.replicate-url=" + couch.urlWithCredentials("/_replicate"),
                        "sleep.replications.copy.batch-size=50",
                        "sleep.replications.copy.interval=30m")
                .start()) {
            IntStream.rangeClosed(1, 49).forEach(id -> couch.json("PUT", source + "/" + id, "{\"name\":\"Pup\"}"));
            eventually(() -> assertThat(dogs(app)).isEqualTo(49));
            steadily(() -> assertThat(documents(copy)).isEmpty());

            String rev = couch.json("PUT", source + "/50", "{\"name\":\"Rex\"}")
                    .path("rev")
                    .asString();
            eventually(() -> assertThat(documents(copy)).hasSize(50));
            eventually(() -> assertThat(dogs(app)).isEqualTo(50));

            SleepClient<Dog> client = SleepClient.builder(couch.urlWithCredentials(source))
                    .pageSize(7)
                    .build(Dog.class);
            String cursor =
                    client.catchUp("0", page -> assertThat(page.changes()).noneMatch(Change::deleted));
            couch.json("DELETE", source + "/50?rev=" + rev, null);
            assertThat(client.read(cursor).changes()).singleElement().matches(Change::deleted);
            eventually(() -> assertThat(dogs(app)).isEqualTo(49));
            steadily(() -> assertThat(documents(copy)).hasSize(50));
        }
    }

    @Test
    void aCouchDbThatIsWrittenBeforeEveryReadIsPrunedAfterA410() {
        String source = couch.createDatabase();
        IntStream.rangeClosed(1, 20).forEach(id -> couch.json("PUT", source + "/" + id, "{\"name\":\"Pup\"}"));
        try (FakeFeed gateway = new FakeFeed();
                TestApp app = kennel(Db.H2).withoutWeb().start()) {
            gateway.faults.add(FakeFeed.answer(410, "{}"));
            gateway.faults.addAll(Collections.nCopies(100_000, exchange -> {
                String hot = source + "/" + (1 + gateway.requests.size() % 20);
                couch.json("PUT", hot, couch.json("GET", hot, null).toString());
                String changes =
                        source + "/_changes?" + exchange.getRequestURI().getRawQuery();
                FakeFeed.answer(200, couch.send("GET", changes, null).body()).handle(exchange);
            }));
            app.jdbc()
                    .update("insert into dog (id, version, modified, note)"
                            + " values (1, 0, now(), 'ours'), (99, 0, now(), 'stray')");
            Database database = app.bean(Database.class);
            Copy copy = new EntityCopies(app.bean(DocumentBinder.class), database).of(Dog.class, List.of(), false);
            RemoteFeed feed = new RemoteFeed(RemoteFeed.locate(gateway.url(), Map.of()), Duration.ofSeconds(30));

            app.bean(Followers.class)
                    .add(new Follower<>(
                            "in",
                            Follower.Kind.REPLICATION,
                            "test",
                            Cursor.at(1),
                            new Pace(1, Duration.ofHours(1), 5, 0),
                            RemoteSource.ofDocuments(feed),
                            new Replica("in", database, copy, true)));

            // A row that was pruned and came back would have lost its note.
            eventually(() -> assertThat(app.jdbc().queryForList("select note from dog", String.class))
                    .hasSize(20)
                    .contains("ours")
                    .doesNotContain("stray"));
            app.bean(Followers.class).remove("in");
        }
    }

    private static int dogs(TestApp app) {
        return app.jdbc().queryForObject("select count(*) from dog", Integer.class);
    }

    private void awaitNames(List<String> databases, String... names) {
        databases.forEach(database -> eventually(() -> assertThat(documents(database))
                .extracting(document -> document.path("name").asString())
                .containsExactly(names)));
    }

    private List<JsonNode> documents(String database) {
        return couch.json("GET", database + "/_all_docs?include_docs=true&conflicts=true", null)
                .path("rows")
                .valueStream()
                .filter(row -> !row.path("id").asString().startsWith("_design/"))
                .map(row -> row.path("doc"))
                .toList();
    }
}
