package io.sleepsync.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.SQLExceptionOverride;
import io.sleepsync.ChangeFeed;
import io.sleepsync.Syncable;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.OnBothDatabases;
import io.sleepsync.testing.TestApp;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** Sends the same random SQL through the app and to a twin database that knows nothing of us. */
class ObservedSqlTest {

    private static final int SESSIONS = Integer.getInteger("fuzz.sessions", 250);

    /** A blank stands for any gap, # for any spelling of the table, and 7 for any id. */
    private static final String[] STATEMENTS = {
        "insert into # (id,age) values (7,7)",
        "insert into # (id,age) values (7,0) on conflict (id) do update set age=7",
        "update # set age=age+1",
        "update # t set age=age+1 where id<7",
        "update top (7) # set age=age+1",
        "update only # set age=age+1 returning id",
        "delete from # where id=7",
        "delete # where id=7",
        "merge into # key (id) values (7,7)",
        "with w as (update # set age=age+1 returning id) select count(*) from w",
        "select count(*) from final table (update # set age=age+1)",
        "explain analyze update # set age=age+1",
        "do $$begin/**/update/**/top/**/set/**/age=age+1;end$$",
        "do $$begin/**/end$$",
        "truncate table #",
        "select age from # order by id",
        "select 'it''s', $$'$$, e'\\''",
        "select 1/0",
        "begin",
        "begin read only",
        "set transaction read only",
        "commit",
        "rollback"
    };

    private static final String[] TABLES = {
        "top", "top", "TOP", "\"top\"", "\"TOP\"", "`top`", "public.top", "public . Top", "U&\"t\\006fp\""
    };
    private static final String[] GAPS = {
        "\t", "\r\n", "/**/", "/* ' /* ; */ */", "-- '\n", "//'\n", "\u00a0", "\u2003", "\1"
    };

    /** Named after a word that can also stand before a table's name. */
    @Entity(name = "Top")
    @Syncable(document = Top.class)
    static class Top {
        @Id
        public long id;

        public int age;
    }

    /** The pool would close a connection after a "feature not supported". */
    public static class NoEviction implements SQLExceptionOverride {
        @java.lang.Override
        public Override adjudicate(SQLException failure) {
            return Override.DO_NOT_EVICT;
        }
    }

    private interface Step {
        Object run(Connection connection) throws SQLException;
    }

    @OnBothDatabases
    void theAppGetsWhatItWouldWithoutUsAndTheFeedGetsEveryWrite(Db db) throws SQLException {
        JdbcTemplate twin = db.create().outside();
        Db.Instance database = db.create();
        for (JdbcTemplate each : List.of(twin, database.outside())) {
            each.execute("create table top (id bigint primary key, age int not null)");
        }
        Random random = new Random(Long.getLong("fuzz.seed", 1));
        try (TestApp app = TestApp.on(database)
                        .with(Top.class)
                        .withoutWeb()
                        .properties(
                                "spring.datasource.hikari.exception-override-class-name=" + NoEviction.class.getName())
                        .start();
                Connection plain = twin.getDataSource().getConnection()) {
            Map<Long, Integer> table = Map.of();
            for (int i = 0; i < SESSIONS; i++) {
                List<String> story = new ArrayList<>();
                try (Connection observed = app.bean(DataSource.class).getConnection()) {
                    for (Step step : session(random, story)) {
                        assertThat(outcome(step, observed)).as("%s", story).isEqualTo(outcome(step, plain));
                    }
                }
                Map<Long, Integer> before = table;
                table = rows(app.jdbc());
                assertThat(table).as("%s", story).isEqualTo(rows(twin));
                if (!table.equals(before)) {
                    awaitFeed(app.feed(Top.class), table, story);
                }
            }
        }
    }

    /** It ends with no transaction open, as a pool expects. */
    private static List<Step> session(Random random, List<String> story) {
        boolean autoCommit = random.nextBoolean();
        boolean commit = random.nextBoolean();
        story.add("auto-commit " + autoCommit + ", commit " + commit);
        List<Step> steps = new ArrayList<>();
        steps.add(connection -> setAutoCommit(connection, autoCommit));
        for (int i = random.nextInt(6); i >= 0; i--) {
            String sql = statement(random) + (random.nextInt(5) == 0 ? ";" + statement(random) : "");
            int way = random.nextInt(5);
            story.add(way + ": " + sql);
            steps.add(connection -> send(connection, sql, way));
        }
        steps.add(connection -> {
            if (autoCommit) {
                send(connection, commit ? "commit" : "rollback", 2);
            } else if (commit) {
                connection.commit();
            } else {
                connection.rollback();
            }
            return "ended";
        });
        steps.add(connection -> setAutoCommit(connection, true));
        return steps;
    }

    private static String statement(Random random) {
        StringBuilder sql = new StringBuilder();
        for (char c : pick(random, STATEMENTS).toCharArray()) {
            sql.append(
                    switch (c) {
                        case ' ' -> random.nextInt(8) == 0 ? pick(random, GAPS) : " ";
                        case '#' -> pick(random, TABLES);
                        case '7' -> random.nextInt(10);
                        default -> c;
                    });
        }
        if (random.nextInt(6) == 0) {
            sql.insert(random.nextInt(sql.length() + 1), pick(random, SqlWritesTest.PIECES));
        }
        return sql.toString();
    }

    private static Object send(Connection connection, String sql, int way) throws SQLException {
        try (Statement statement = way == 0 ? connection.prepareStatement(sql) : connection.createStatement()) {
            if (way == 1) {
                statement.addBatch(sql);
                return statement.executeBatch()[0];
            }
            if (!(way == 0 ? ((PreparedStatement) statement).execute() : statement.execute(sql))) {
                return statement.getUpdateCount();
            }
            List<String> values = new ArrayList<>();
            ResultSet rows = statement.getResultSet();
            while (rows.next()) {
                values.add(rows.getString(1));
            }
            // A plan tells its timings.
            return sql.contains("analyze") ? "a plan" : values.stream().sorted().toList();
        }
    }

    private static Object setAutoCommit(Connection connection, boolean on) throws SQLException {
        connection.setAutoCommit(on);
        return on;
    }

    private static String outcome(Step step, Connection connection) {
        try {
            return step.run(connection).toString();
        } catch (SQLException e) {
            return "failed with " + e.getSQLState();
        }
    }

    private static Map<Long, Integer> rows(JdbcTemplate jdbc) {
        Map<Long, Integer> rows = new TreeMap<>();
        jdbc.query("select id, age from top", row -> {
            rows.put(row.getLong(1), row.getInt(2));
        });
        return rows;
    }

    private static void awaitFeed(ChangeFeed<Top> feed, Map<Long, Integer> table, List<String> story) {
        await().atMost(Duration.ofSeconds(20))
                .pollDelay(Duration.ZERO)
                .pollInSameThread()
                .untilAsserted(() -> {
                    Map<Long, Integer> listed = new TreeMap<>();
                    feed.read("0", 1000, Top.class).changes().stream()
                            .filter(change -> !change.deleted())
                            .forEach(change -> listed.put(change.doc().id, change.doc().age));
                    assertThat(listed).as("%s", story).isEqualTo(table);
                });
    }

    private static String pick(Random random, String[] choices) {
        return choices[random.nextInt(choices.length)];
    }
}
