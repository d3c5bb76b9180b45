package io.sleepsync.web;

import static io.sleepsync.web.Kennel.add;
import static io.sleepsync.web.Kennel.assertRefused;
import static io.sleepsync.web.Kennel.head;
import static io.sleepsync.web.Kennel.ids;
import static io.sleepsync.web.Kennel.parse;
import static io.sleepsync.web.Kennel.remove;
import static io.sleepsync.web.Kennel.rename;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedCatalog;
import io.sleepsync.store.Journal;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.OnBothDatabases;
import io.sleepsync.testing.TestApp;
import io.sleepsync.web.Kennel.Dog;
import io.sleepsync.web.Kennel.Keeper;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ChangesTest {

    @RegisterExtension
    static final Kennel KENNEL = new Kennel();

    @OnBothDatabases
    void listsEachDocumentOnceOnItsOwnLine(Db db) {
        TestApp app = KENNEL.on(db);
        long since = add(app, "gone", "_odd");
        remove(app, "gone");

        HttpResponse<String> response = app.get("/dogs/_changes?include_docs=TRUE&since=" + since);

        assertThat(response.body().replaceAll("-[0-9a-f]{32}", "-H")).isEqualTo("""
                {"results":[
                {"seq":%d,"id":"~_odd","changes":[{"rev":"1-H"}],"doc":{"_id":"~_odd","_rev":"1-H","id":"_odd","name":"Rex"}},
                {"seq":%d,"id":"gone","changes":[{"rev":"2-H"}],"deleted":true,"doc":{"_id":"gone","_rev":"2-H","_deleted":true}}
                ],
                "last_seq":%2$d,"pending":0}
                """.formatted(since + 2, since + 3));
        assertThat(response.headers().firstValue("Sleep-Log-Id")).isPresent();
        assertThat(app.json("/dogs/7").get("name").asString()).isEqualTo("from the app");
        assertThat(ids(app.json("/dogs/_changes?active_only=true").get("results")))
                .contains("~_odd")
                .doesNotContain("gone");
    }

    @OnBothDatabases
    void pagesWithPendingZeroExactlyAtTheEnd(Db db) {
        TestApp app = KENNEL.on(db);
        long since = add(app, "p1", "p2", "p3");

        assertPage(app.json("/dogs/_changes?limit=0&since=" + since), since, 3);
        assertPage(app.json("/dogs/_changes?limit=2&since=" + since), since + 2, 1, "p1", "p2");
        assertPage(app.json("/dogs/_changes?limit=1&since=" + (since + 2)), since + 3, 0, "p3");
        assertPage(app.json("/dogs/_changes?since=now"), since + 3, 0);
        JsonNode newest = app.json("/dogs/_changes?descending=true&limit=2&since=999999");
        assertThat(ids(newest.get("results"))).containsExactly("p3", "p2");
        assertThat(newest.get("last_seq").asLong()).isEqualTo(since + 2);
    }

    @OnBothDatabases
    void neverCapsALongAnswerAndFiltersItByFewIdsOrMany(Db db) {
        TestApp app = KENNEL.on(db);
        long since = head(app, "/dogs");
        app.tx(entities -> IntStream.range(0, 4100).forEach(i -> entities.persist(new Dog("many" + i, "Rex"))));
        await().atMost(Duration.ofSeconds(60)).until(() -> head(app, "/dogs") == since + 4100);

        List<String> all =
                ids(app.json("/dogs/_changes?include_docs=true&since=" + since).get("results"));
        assertThat(Set.copyOf(all)).hasSameSizeAs(all).hasSize(4100);
        for (int count : new int[] {20, 150}) {
            List<String> wanted = all.subList(4090 - count, 4090);
            String body = JsonMapper.shared().writeValueAsString(Map.of("doc_ids", wanted));
            String path = "/dogs/_changes?filter=_doc_ids&include_docs=true";
            assertPage(parse(app.send("POST", path, body).body()), since + 4100, 0, wanted.toArray(String[]::new));
            assertPage(
                    parse(app.send("POST", path + "&limit=1", body).body()),
                    since + 4091 - count,
                    count - 1,
                    wanted.get(0));
        }
    }

    @OnBothDatabases
    void historyHasARowPerOperation(Db db) {
        TestApp app = KENNEL.on(db);
        long since = add(app, "h");
        rename(app, "h", "Max");
        remove(app, "h");

        JsonNode rows = app.json("/dogs/_changes?history=true&include_docs=true&since=" + since)
                .get("results");

        assertThat(rows.valueStream()
                        .map(row -> row.get("op").asString() + " "
                                + row.at("/doc/name").asString("-")))
                .containsExactly("insert Rex", "update Max", "delete -");
        assertThat(Instant.parse(rows.at("/0/at").asString())).isBeforeOrEqualTo(Instant.now());

        Feed feed = app.bean(FeedCatalog.class).byPath("/dogs").orElseThrow();
        await().atMost(Duration.ofSeconds(30))
                .until(() -> !app.bean(Journal.class).trim(feed, Duration.ofHours(-1)));
        assertRefused(app.get("/dogs/_changes?history=true&since=" + (since + 1)), 410, "no longer kept");
        assertThat(app.json("/dogs/_changes?history=true").get("results")).isEmpty();
    }

    @OnBothDatabases
    void speaksSleepsOwnForm(Db db) {
        TestApp app = KENNEL.on(db);
        long since = add(app, "_s1", "s2");
        remove(app, "s2");
        String first = "{\"seq\":" + (since + 1) + ",\"id\":\"_s1\"}";
        String second = "{\"seq\":" + (since + 3) + ",\"id\":\"s2\",\"deleted\":true}";
        String path = "/dogs/_changes?include_data=false&since=" + since;

        assertThat(app.get(path).body()).isEqualTo("[" + first + "," + second + "]");
        assertThat(app.get(path + "&style=newline").body()).isEqualTo(first + "\r\n" + second + "\r\n");
        assertThat(app.get(path + "&style=newline&sep=%3B&limit=1").body()).isEqualTo(first + ";");
        JsonNode posted = parse(app.send("POST", "/dogs/_changes", "{\"style\":\"object\",\"since\":" + since + "}")
                .body());
        assertThat(posted.at("/rows/0/data/_links").asString()).isEqualTo("reserved");
    }

    @OnBothDatabases
    void answersAnUnchangedPollWith304(Db db) {
        TestApp app = KENNEL.on(db);
        String path = "/dogs/_changes?since=" + add(app, "e1");
        String tag = app.get(path).headers().firstValue("ETag").orElseThrow();

        assertThat(app.get(path, "If-None-Match", tag).statusCode()).isEqualTo(304);
        assertThat(app.send("HEAD", path, null).headers().firstValue("ETag")).contains(tag);
        assertThat(app.get(path + "&include_docs=true", "If-None-Match", tag).statusCode())
                .isEqualTo(200);
        app.persist(new Dog("e2", "Rex"));
        assertThat(app.get(path, "If-None-Match", tag).statusCode()).isEqualTo(200);
    }

    @OnBothDatabases
    void namesTheBadParameterDespiteTheAppsAdvice(Db db) {
        TestApp app = KENNEL.on(db);
        for (String query : List.of(
                "since=-1",
                "since=",
                "limit=x",
                "feed=live",
                "style=x",
                "timeout=1.5",
                "heartbeat=0",
                "sep=&style=newline",
                "include_docs=1",
                "filter=_selector",
                "filter=_doc_ids",
                "doc_ids=%5B1%5D&filter=_doc_ids",
                "active_only=true&limit=5",
                "active_only=true&since=now",
                "descending=true&feed=longpoll",
                "feed=eventsource&style=array")) {
            assertRefused(app.get("/dogs/_changes?" + query), 400, query.substring(0, query.indexOf('=')));
        }
        assertRefused(app.get("/dogs/_changes?since=99999999"), 410, "ahead");
        assertRefused(app.get("/dogs/_changes?filter=app/mine"), 404, "filter");
        assertRefused(app.send("DELETE", "/dogs/_changes", null), 405, "GET, HEAD, POST");
        assertRefused(app.get("/users/ann/notes/_changes?history=true"), 400, "@Syncable(history = true)");
    }

    @OnBothDatabases
    void showsOnlyIdsOfAnEntityThatTheAppDoesNotServe(Db db) {
        TestApp app = KENNEL.on(db);
        app.persist(new Keeper());

        assertThat(ids(app.json("/keepers/_changes").get("results"))).containsExactly("k");
        for (String query : List.of("include_docs=true", "include_data=true", "style=array")) {
            assertRefused(app.get("/keepers/_changes?" + query), 400, "@Syncable(document = Keeper.class)");
        }
        for (String route : List.of("", "/k", "/_all_docs?include_docs=true", "/_changes")) {
            assertRefused(app.get("/keepers/_sync/db" + route), 403, "@Syncable(document = Keeper.class)");
        }
    }

    @Test
    void answers503WhileTheDatabaseFails() {
        TestApp app = KENNEL.on(Db.POSTGRES);
        String path = "/dogs/_changes?since=" + add(app, "later");

        app.database().outside().execute("alter table sleep_change rename to away");
        HttpResponse<String> failed = app.get(path);
        app.database().outside().execute("alter table away rename to sleep_change");

        assertRefused(failed, 503, "Try again");
        assertThat(failed.headers().firstValue("Cache-Control")).contains("no-store");
        assertThat(ids(app.json(path).get("results"))).containsExactly("later");
    }

    private static void assertPage(JsonNode page, long lastSeq, long pending, String... ids) {
        assertThat(ids(page.get("results"))).containsExactly(ids);
        assertThat(page.get("last_seq").asLong()).as("last_seq").isEqualTo(lastSeq);
        assertThat(page.get("pending").asLong()).as("pending").isEqualTo(pending);
    }
}
