package io.sleepsync.capture;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlWritesTest {

    static final String[] PIECES =
            ("insert into|update|delete from|merge|truncate|table|dog|\"dog\"|.|,|(|)|;|'|''|\"|`|$|$$|$a$|--|/*|*/|\n|\\|e'|?"
                            + "|top|call|{|=|*|select|1|\0|🐕")
                    .split("\\|", -1);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT INTO Dog VALUES (1)",
                "update only app.\"Dog\" set a = 1",
                "delete\r\nfrom db . app . dog",
                "delete top 3 from dog",
                "delete dog where id = 1",
                "/* a /* nested */ comment */ update dog set a = 1",
                "-- it's a comment\nupdate dog set a = 1",
                "select e'\\''; update dog set a = 1",
                "select $x$ ' $x$; update dog set a = 1",
                "with gone as (delete from dog returning id) select * from gone",
                "select * from old table (delete from dog)",
                "merge into `dog` key (id) values (1)",
                "insert into dog values (1) on conflict (id) do update set a = 1",
                "explain analyze update dog set a = 1",
                "copy dog from '/data'"
            })
    void findsTheWrittenTable(String sql) {
        assertThat(new SqlWrites(sql).written).contains("dog");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select * from dog for update",
                "select * from dog for no key update of dog",
                "select 'update dog set a = 1'",
                "select 1 -- delete from dog",
                "select \"update\" dog from cat",
                "select d.update dog from cat d",
                "insert into cat select * from dog",
                "copy dog to stdout",
                "call next value for dog_seq"
            })
    void leavesReadsAlone(String sql) {
        SqlWrites writes = new SqlWrites(sql);
        assertThat(writes.written).doesNotContain("dog");
        assertThat(writes.anyTable).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "call feed_all()",
                "{call feed_all()}",
                "{? = call feed_all()}",
                "do $$ begin end $$",
                "truncate park cascade"
            })
    void aProcedureMayWriteAnything(String sql) {
        assertThat(new SqlWrites(sql).anyTable).isTrue();
    }

    @Test
    void truncateAndDdlNameTheirTables() {
        assertThat(new SqlWrites("truncate table only cat *, app.dog").reshaped).contains("cat", "dog");
        assertThat(new SqlWrites("alter table if exists dog add column a int").reshaped)
                .contains("dog");
        assertThat(new SqlWrites("refresh materialized view concurrently dog").reshaped)
                .contains("dog");
    }

    @Test
    void noTextAfterAWriteHidesItOrStopsTheParser() {
        Random random = new Random(1);
        for (int i = 0; i < 100_000; i++) {
            StringBuilder sql = new StringBuilder("update cat set a = 1; ");
            random.ints(random.nextInt(12), 0, PIECES.length)
                    .forEach(piece -> sql.append(PIECES[piece]).append(random.nextBoolean() ? " " : ""));
            assertThat(new SqlWrites(sql.toString()).written).contains("cat");
        }
    }
}
