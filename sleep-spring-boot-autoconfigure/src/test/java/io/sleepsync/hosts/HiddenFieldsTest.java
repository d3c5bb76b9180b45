package io.sleepsync.hosts;

import static io.sleepsync.hosts.Checks.eventually;
import static io.sleepsync.hosts.Checks.ourTables;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.sleepsync.Change;
import io.sleepsync.Syncable;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.LogCapture;
import io.sleepsync.testing.OnBothDatabases;
import io.sleepsync.testing.TestApp;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** An entity that the app serves only as a DTO gives away nothing but its ids. */
class HiddenFieldsTest {

    private static final String HASH = "bcrypt-of-the-password";

    @OnBothDatabases
    void aPasswordHashIsNeverShownOrStored(Db db) throws IOException {
        List<String> posts = new CopyOnWriteArrayList<>();
        HttpServer subscriber = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        subscriber.createContext("/", exchange -> {
            posts.add(new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        subscriber.start();
        String callback = "http://127.0.0.1:" + subscriber.getAddress().getPort() + "/";
        try (LogCapture log = new LogCapture();
                TestApp app = TestApp.on(db)
                        .with(User.class, Admin.class, Users.class)
                        .properties("sleep.subscriptions.allowed-callbacks=" + callback)
                        .start()) {
            String subscription = "{\"callback\":\"" + callback + "\",\"differences\":\"potential\"}";
            assertThat(app.send("POST", "/users/_subscriptions", subscription).statusCode())
                    .isEqualTo(201);
            app.send("POST", "/registerForPotentialDifferences", "{\"callback\":\"" + callback + "all\"}");

            app.persist(new User());
            app.persist(new Admin());
            eventually(() -> assertThat(revision(app)).startsWith("1-"));
            app.tx(entities -> entities.find(User.class, 1L).passwordHash = HASH + 2);
            eventually(() -> assertThat(revision(app)).startsWith("2-"));
            eventually(() -> assertThat(posts).anyMatch(post -> post.contains("\"id\":\"1\"")));

            HttpResponse<String> documents = app.get("/users/_changes?include_docs=true");
            assertThat(documents.statusCode()).isEqualTo(400);
            assertThat(documents.body()).contains("document = User.class");
            assertThat(app.get("/users/_sync/db/1").statusCode()).isEqualTo(403);
            assertThat(app.feed(User.class).read("0", 10).changes())
                    .singleElement()
                    .extracting(Change::doc)
                    .isNull();

            assertThat(Stream.of(answers(app, "/users"), answers(app, "/admins"), cells(app), posts, log.lines())
                            .flatMap(List::stream))
                    .noneMatch(text -> text.contains(HASH) || text.contains("passwordHash"));
        } finally {
            subscriber.stop(0);
        }
    }

    private static String revision(TestApp app) {
        return app.json("/users/_changes").at("/results/0/changes/0/rev").asString("");
    }

    private static List<String> answers(TestApp app, String path) {
        List<String> answers = new ArrayList<>();
        for (String route : List.of("/_changes", "/_sync/db/_changes")) {
            for (String mode : List.of(
                    "feed=normal",
                    "feed=longpoll",
                    "feed=continuous",
                    "feed=eventsource",
                    "style=array",
                    "style=newline",
                    "style=object",
                    "history=true",
                    "active_only=true",
                    "descending=true",
                    "filter=_doc_ids&doc_ids=%5B%221%22%5D")) {
                for (String content : List.of("", "&include_docs=true", "&include_data=true")) {
                    answers.add(app.get(path + route + "?timeout=0&" + mode + content)
                            .body());
                }
            }
            answers.add(app.send("POST", path + route, "{\"include_data\":true,\"include_docs\":true}")
                    .body());
        }
        for (String route : List.of("/1", "/1?revs=true&open_revs=all", "/_all_docs?include_docs=true", "/")) {
            answers.add(app.get(path + "/_sync/db" + route).body());
        }
        answers.add(app.send("POST", path + "/_sync/db/_bulk_get", "{\"docs\":[{\"id\":\"1\"}]}")
                .body());
        return answers;
    }

    private static List<String> cells(TestApp app) {
        List<String> cells = new ArrayList<>();
        for (String table : ourTables(app.database())) {
            String name = app.database().kind() == Db.H2 && table.contains("flyway") ? '"' + table + '"' : table;
            app.jdbc().queryForList("select * from " + name).stream()
                    .flatMap(row -> row.values().stream())
                    .forEach(cell -> cells.add(
                            cell instanceof byte[] bytes
                                    ? new String(bytes, StandardCharsets.ISO_8859_1)
                                    : String.valueOf(cell)));
        }
        assertThat(cells).contains("User");
        return cells;
    }

    @Entity(name = "User")
    @Table(name = "users")
    @Syncable
    static class User {
        @Id
        public long id = 1;

        public String passwordHash = HASH;
    }

    /** The journal is one more place where content could be kept. */
    @Entity(name = "Admin")
    @Syncable(history = true)
    static class Admin {
        @Id
        public long id = 1;

        public String passwordHash = HASH;
    }

    record UserDto(long id) {}

    @RestController
    static class Users {
        @GetMapping({"/users", "/admins"})
        List<UserDto> list() {
            return List.of(new UserDto(1));
        }
    }
}
