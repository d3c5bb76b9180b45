package io.sleepsync.writes;

import static org.assertj.core.api.Assertions.assertThat;

import io.sleepsync.testing.Db;
import io.sleepsync.testing.Mirror;
import io.sleepsync.testing.TestApp;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** After each write, the feeds list exactly the ids whose rows differ from before. The periodic scan is an hour away. */
class EveryWritePathTest {

    /** For each feed, queries whose first column is the id of the document that the rest belongs to. */
    private static final Map<String, List<String>> TABLES = Map.ofEntries(
            Map.entry(
                    "/keepers",
                    List.of(
                            "select id, name, park_id from keeper",
                            "select keeper_id, id from tool where keeper_id is not null",
                            "select keeper_id, -id from badge")),
            Map.entry(
                    "/cats",
                    List.of(
                            "select c.id, name, keeper_id, notes from cat c left join cat_notes n on n.id = c.id",
                            "select cat_id, tags from cat_tags",
                            "select cat_id, toys_id from cat_toys")),
            Map.entry("/toys", List.of("select id, name, version from toy")),
            Map.entry("/ghosts", List.of("select id, name from ghost where not deleted")),
            Map.entry("/memos", List.of("select id from memo where not gone")),
            Map.entry("/birds", List.of("select id, name from bird", "select id, words from parrot")),
            Map.entry("/snakes", List.of("select id, venom, metres from snake")),
            Map.entry("/cobras", List.of("select id, venom from snake where dtype = 'Cobra'")),
            Map.entry("/frogs", List.of("select id, warts from toad")),
            Map.entry(
                    "/cages",
                    List.of("select '[' || place || ',\"' || replace(zone, '\"', '\\\"') || '\"]', width from cage")),
            Map.entry("/meals", List.of("select '[' || cat || ',\"' || slot || '\"]', grams from meal")));

    @ParameterizedTest(name = "{0}, triggers {1}")
    @CsvSource({"H2,false", "H2,true", "POSTGRES,false", "POSTGRES,true"})
    void nothingIsMissingAndNothingIsExtra(Db db, boolean triggers) {
        try (TestApp app = TestApp.on(db)
                        .with(Stream.of(Zoo.class.getClasses())
                                .filter(type -> type != Zoo.MealId.class)
                                .toArray(Class<?>[]::new))
                        .properties(
                                "sleep.capture.triggers=" + triggers,
                                "spring.jpa.properties.hibernate.jdbc.batch_size=20")
                        .start();
                SingleConnectionDataSource outside = new SingleConnectionDataSource(
                        app.database().url(), app.database().user(), "", true)) {
            JdbcTemplate tables = new JdbcTemplate(outside);
            Map<String, Mirror> clients = new HashMap<>();
            TABLES.keySet().forEach(feed -> clients.put(feed, new Mirror(feed)));
            clients.values().forEach(client -> client.sync(app));
            SoftAssertions softly = new SoftAssertions();
            Map<String, Set<String>> before = snapshot(tables);
            for (WritePaths.Path path : WritePaths.all()) {
                long scans = scansRequested(tables);
                try {
                    path.write().accept(app);
                } catch (RuntimeException e) {
                    throw new AssertionError(path.name(), e);
                }
                Map<String, Set<String>> after = snapshot(tables);
                List<String> listed = new ArrayList<>();
                clients.forEach((feed, client) -> client.sync(app)
                        .forEach(id ->
                                listed.add(id.startsWith("-") ? "-" + feed + " " + id.substring(1) : feed + " " + id)));
                softly.assertThat(listed)
                        .as(path.name())
                        .isNotEmpty()
                        .containsExactlyInAnyOrderElementsOf(difference(before, after));
                if (triggers ? !path.name().equals("TRUNCATE") : path.exact()) {
                    softly.assertThat(scansRequested(tables))
                            .as("scans for " + path.name())
                            .isEqualTo(scans);
                }
                if (path.name().equals("many-to-many")) {
                    assertThat(clients.get("/cats").documents().get("10").toString())
                            .isEqualTo(
                                    "{\"id\":10,\"keeper\":1,\"name\":\"Tom\",\"notes\":\"bites\",\"tags\":[\"a\",\"b\"],\"toys\":[1,2]}");
                }
                before = after;
            }
            softly.assertAll();
        }
    }

    private static long scansRequested(JdbcTemplate tables) {
        return tables.queryForObject("select sum(scans_requested) from sleep_feed", Long.class);
    }

    private static Map<String, Set<String>> snapshot(JdbcTemplate tables) {
        Map<String, Set<String>> rows = new TreeMap<>();
        TABLES.forEach((feed, queries) -> queries.forEach(query -> tables.query(query, row -> {
            List<String> values = new ArrayList<>();
            for (int i = 2; i <= row.getMetaData().getColumnCount(); i++) {
                values.add(row.getString(i));
            }
            rows.computeIfAbsent(feed + " " + row.getString(1), id -> new TreeSet<>())
                    .add(query + values);
        })));
        return rows;
    }

    private static List<String> difference(Map<String, Set<String>> before, Map<String, Set<String>> after) {
        List<String> changed = new ArrayList<>();
        after.keySet().stream()
                .filter(id -> !Objects.equals(before.get(id), after.get(id)))
                .forEach(changed::add);
        before.keySet().stream().filter(id -> !after.containsKey(id)).forEach(id -> changed.add("-" + id));
        return changed;
    }
}
