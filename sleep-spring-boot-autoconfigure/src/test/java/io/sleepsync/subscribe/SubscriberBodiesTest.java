package io.sleepsync.subscribe;

import static io.sleepsync.subscribe.Receiver.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.WebhookVerificationException;
import io.sleepsync.Syncable;
import io.sleepsync.subscribe.Receiver.Hook;
import io.sleepsync.subscribe.Receiver.Post;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.Facts;
import io.sleepsync.testing.OnBothDatabases;
import io.sleepsync.testing.TestApp;
import io.sleepsync.wire.WebhookSecret;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.Id;
import jakarta.persistence.OrderColumn;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class SubscriberBodiesTest {

    private static final String SECRET = WebhookSecret.generate().reveal();

    private final Receiver receiver = new Receiver();
    private final Hook effective = receiver.hook("effective");
    private final Hook potential = receiver.hook("potential");
    private final Hook triples = receiver.hook("triples");

    @AfterEach
    void close() {
        receiver.close();
    }

    @OnBothDatabases
    void eachKindOfWriteGivesTheDocumentedBodies(Db db) throws Exception {
        try (TestApp app = start(db)) {
            write(app, em -> em.merge(new Dog(3, "Réx 犬🐕", 3, "a")));
            write(app, em -> em.merge(new Dog(3, "Réx 犬🐕", 3, "a")));
            write(app, em -> em.find(Dog.class, 3L).age = 4);
            assertThatIllegalStateException()
                    .isThrownBy(() -> app.tx(em -> {
                        em.persist(new Dog(4, "rolled back"));
                        em.flush();
                        throw new IllegalStateException();
                    }));
            write(app, em -> em.find(Dog.class, 3L).tags.add("b"));
            write(app, em -> em.createQuery("update Dog set name = 'Max'").executeUpdate());
            write(app, em -> em.remove(em.find(Dog.class, 3L)));

            String young = "{'name':'Réx 犬🐕','age':3,'tags':['a']}";
            String older = "{'name':'Réx 犬🐕','age':4,'tags':['a']}";
            String tagged = "{'name':'Réx 犬🐕','age':4,'tags':['a','b']}";
            String renamed = "{'name':'Max','age':4,'tags':['a','b']}";
            String deleted = "{'feed':'/dogs','changes':[{'seq':6,'id':'3','deleted':true,'inserts':{},'deletes':"
                    + renamed + "}]}";
            assertThat(bodies(potential, 6))
                    .containsExactly(
                            body(1, young, "{}", young),
                            body(2, young, "{}", young),
                            body(3, older, "{'age':3}", older),
                            body(4, tagged, "{}", tagged),
                            body(5, renamed, "{'name':'Réx 犬🐕'}", renamed),
                            deleted);
            assertThat(bodies(effective, 5))
                    .containsExactly(
                            body(1, young, "{}", young),
                            body(3, "{'age':4}", "{'age':3}", older),
                            body(4, "{'tags':['b']}", "{}", tagged),
                            body(5, "{'name':'Max'}", "{'name':'Réx 犬🐕'}", renamed),
                            deleted);
            assertThat(triples.awaitChanges(5)).hasSize(5);
            assertThat(text(triples.changes().get(1)))
                    .isEqualTo("{'graph':'/dogs','delta':{'inserts':[{'s':'/dogs/3','p':'age','o':'4'}],"
                            + "'deletes':[{'s':'/dogs/3','p':'age','o':'3'}]}}");

            signaturesHold();
            randomWritesRebuildTheTable(app);
            soon().until(() -> app.jdbc().queryForObject("select count(*) from sleep_journal", Long.class) == 0);
        }
    }

    @Test
    void tellsOnlyIdsOfAFeedWithoutDocumentsAndNamesEachPartition() {
        Hook hook = receiver.hook("all");
        try (TestApp app = TestApp.on(Db.H2)
                .with(Diary.class, Pages.class)
                .properties(hook.settings("users/{owner}/diaries/"))
                .start()) {
            app.persist(new Diary());
            hook.awaitChanges(1);
            app.tx(em -> em.find(Diary.class, 1L).owner = "bob");

            assertThat(hook.awaitChanges(3))
                    .map(change -> text(((ObjectNode) change).without("seq")))
                    .containsExactly(
                            "{'id':'1','partition':['ann'],'deleted':false,'inserts':{'id':'1'},'deletes':{}}",
                            "{'id':'1','partition':['ann'],'deleted':true,'inserts':{},'deletes':{'id':'1'}}",
                            "{'id':'1','partition':['bob'],'deleted':false,'inserts':{'id':'1'},'deletes':{}}");
        }
    }

    @Test
    void aListHasAnOrderAndRepeatsInChangesButNotInTriples() {
        try (TestApp app = TestApp.on(Db.H2)
                .with(Walk.class)
                .withoutWeb()
                .properties(effective.settings("/walks"))
                .properties(triples.settings("/walks", "format=triples"))
                .start()) {
            for (String stops : List.of("aab", "baa", "ba", "b")) {
                Walk walk = new Walk();
                walk.stops = stops.chars().mapToObj(Character::toString).toList();
                app.tx(em -> em.merge(walk));
                app.feed(Walk.class).read("0", 1);
            }

            assertThat(effective.awaitChanges(4))
                    .map(change ->
                            text(change.get("deletes")) + text(change.get("inserts")) + text(change.at("/doc/stops")))
                    .containsExactly(
                            "{}{'id':1,'stops':['a','a','b']}['a','a','b']",
                            "{'stops':['a','a','b']}{'stops':['b','a','a']}['b','a','a']",
                            "{'stops':['a']}{}['b','a']",
                            "{'stops':['a']}{}['b']");
            assertThat(triples.awaitChanges(2))
                    .map(change -> change.at("/delta/deletes").findValuesAsString("o") + ""
                            + change.at("/delta/inserts").findValuesAsString("o"))
                    .containsExactly("[][1, a, b]", "[a][]");
        }
    }

    @Test
    void goingBetweenNullAndAnEmptyListIsAChangeButNoTriple() {
        try (TestApp app = TestApp.on(Db.H2)
                .with(Leash.class)
                .withoutWeb()
                .properties(effective.settings("/leashes"))
                .properties(triples.settings("/leashes", "format=triples"))
                .start()) {
            for (String[] colors : new String[][] {null, {}, null, {"red"}}) {
                Leash leash = new Leash();
                leash.colors = colors;
                app.tx(em -> em.merge(leash));
                app.feed(Leash.class).read("0", 1);
            }

            assertThat(effective.awaitChanges(4))
                    .map(change -> text(change.get("deletes")) + text(change.get("inserts")))
                    .containsExactly(
                            "{}{'id':1}",
                            "{'colors':null}{'colors':[]}",
                            "{'colors':[]}{'colors':null}",
                            "{}{'colors':['red']}");
            assertThat(triples.awaitChanges(2))
                    .map(change -> change.findValuesAsString("o"))
                    .containsExactly(List.of("1"), List.of("red"));
        }
    }

    private void signaturesHold() throws Exception {
        Webhook library = new Webhook(SECRET);
        for (Post post : effective.accepted) {
            library.verify(post.body(), post.headers());
        }
        Post first = effective.accepted.get(0);
        assertThatThrownBy(() -> library.verify(first.body().replace('é', 'e'), first.headers()))
                .isInstanceOf(WebhookVerificationException.class);
        assertThat(first.headers().firstValue("X-Token")).contains("let-me-in");
    }

    private void randomWritesRebuildTheTable(TestApp app) {
        Random random = new Random(11);
        for (int i = 0; i < 120; i++) {
            long id = random.nextInt(6);
            String[] tags =
                    random.ints(random.nextInt(3), 0, 3).mapToObj(n -> "t" + n).toArray(String[]::new);
            Dog dog = new Dog(id, "n" + random.nextInt(2), random.nextBoolean() ? null : random.nextInt(2), tags);
            int kind = random.nextInt(20);
            app.tx(em -> {
                if (kind == 0) {
                    em.createQuery("update Dog set age = age + 1").executeUpdate();
                } else if (kind < 4) {
                    em.remove(em.merge(dog));
                } else {
                    em.merge(dog);
                }
            });
        }
        Map<String, List<String>> table = Copy.inTable(app);
        assertThat(table).isNotEmpty();
        soon().untilAsserted(() -> {
            assertThat(Copy.rebuiltBy(effective)).isEqualTo(table);
            Map<JsonNode, JsonNode> asked = potential.changes().stream()
                    .collect(Collectors.toMap(change -> change.path("seq"), change -> change));
            assertThat(effective.changes()).allSatisfy(change -> {
                assertThat(asked).containsKey(change.path("seq"));
                JsonNode same = asked.get(change.path("seq"));
                assertThat(Facts.of(change.path("inserts"))).isSubsetOf(Facts.of(same.path("inserts")));
                assertThat(change.path("deletes")).isEqualTo(same.path("deletes"));
            });
        });
    }

    private TestApp start(Db db) {
        return TestApp.on(db)
                .with(Dog.class)
                .withoutWeb()
                .properties(
                        "spring.datasource.hikari.maximum-pool-size=2", "sleep.subscriptions.max-changes-per-message=1")
                .properties(effective.settings("/dogs", "secret=" + SECRET, "headers.X-Token=let-me-in"))
                .properties(potential.settings("/dogs", "differences=potential"))
                .properties(triples.settings("/dogs", "format=triples"))
                .start();
    }

    private void write(TestApp app, Consumer<EntityManager> work) {
        int told = potential.changes().size();
        app.tx(work);
        potential.awaitChanges(told + 1);
    }

    private static List<String> bodies(Hook hook, int count) {
        hook.awaitChanges(count);
        return hook.accepted.stream().map(post -> text(post.json())).toList();
    }

    private static String body(int seq, String inserts, String deletes, String doc) {
        return "{'feed':'/dogs','changes':[{'seq':" + seq + ",'id':'3','deleted':false,'inserts':" + inserts
                + ",'deletes':" + deletes + ",'doc':" + doc + "}]}";
    }

    private static String text(JsonNode json) {
        return json.toString().replace('"', '\'');
    }

    @Entity(name = "Diary")
    @Syncable(path = "/users/{owner}/diaries")
    static class Diary {
        @Id
        public long id = 1;

        public String owner = "ann";
        public String text = "private";
    }

    @Entity(name = "Walk")
    @Syncable
    static class Walk {
        @Id
        public long id = 1;

        @ElementCollection
        @OrderColumn
        public List<String> stops;
    }

    @Entity(name = "Leash")
    @Syncable(path = "/leashes")
    static class Leash {
        @Id
        public long id = 1;

        public String[] colors;
    }

    /** An app with routes, none of which shows a diary. */
    @RestController
    static class Pages {
        @GetMapping("/about")
        String about() {
            return "about";
        }
    }
}
