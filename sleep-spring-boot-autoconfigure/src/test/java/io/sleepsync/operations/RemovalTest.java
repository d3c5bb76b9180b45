package io.sleepsync.operations;

import static org.assertj.core.api.Assertions.assertThat;

import io.sleepsync.operations.OperationsTest.Dog;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.OnBothDatabases;
import io.sleepsync.testing.TestApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;

/** Runs the manual's statements, so that its list of tables stays complete. */
class RemovalTest {

    @OnBothDatabases
    void theManualsStepsLeaveNothingOfOurs(Db db) throws IOException {
        Db.Instance database = db.create();
        JdbcTemplate sql = database.outside();
        TestApp.Builder app = TestApp.on(database).with(Dog.class).withoutWeb();
        app.properties("sleep.capture.triggers=true").start().close();
        assertThat(ours(sql, "trigger")).isNotEmpty();

        if (db == Db.POSTGRES) {
            sql.queryForList(statement("select format("), String.class).forEach(sql::execute);
        } else {
            app.properties("sleep.capture.triggers=false").start().close();
        }
        sql.execute(statement("drop table if exists"));

        assertThat(ours(sql, "trigger")).isEmpty();
        assertThat(ours(sql, "table")).isEmpty();
        assertThat(sql.update("insert into dog (id, name) values (1, 'Rex')")).isEqualTo(1);
    }

    private static List<String> ours(JdbcTemplate sql, String kind) {
        return sql.queryForList(
                "select %1$s_name from information_schema.%1$ss where lower(%1$s_name) like 'sleep%%'".formatted(kind),
                String.class);
    }

    private static String statement(String beginning) throws IOException {
        String manual = Files.readString(Path.of("../docs/operations.md"));
        int start = manual.indexOf(beginning);
        return manual.substring(start, manual.indexOf("```", start));
    }
}
