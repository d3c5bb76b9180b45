package io.sleepsync.benchmarks.rig;

import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;

/** The few things that the starter's API cannot do for a benchmark. Each expects a database with one feed. */
public final class SleepTables {

    private SleepTables() {}

    /** Holds the feed's lock, as another instance might, so that writes are captured but not published. */
    public static double whilePublisherIsHeld(Database database, Rounds.Contender work) throws Exception {
        database.jdbc().execute("begin; select id from sleep_feed for update");
        try {
            return work.measure();
        } finally {
            database.jdbc().execute("rollback");
        }
    }

    public static long head(Database database) {
        return database.number("select head from sleep_feed");
    }

    public static long scansDone(Database database) {
        return database.number("select served from sleep_scan");
    }

    /** Waits until all scans that were asked for are over, the one at start-up included. It suits any feeds. */
    public static void awaitScans(Database database) throws Exception {
        String open = "select count(*) from sleep_feed f join sleep_scan s on s.feed_id = f.id"
                + " where s.served < f.scans_requested";
        Clock.await("the scans to end", () -> database.number(open) == 0);
    }

    /** Lengthens the changelog with tombstones, far faster than writes could: no WAL, and indexes built at the end. */
    public static void appendTombstones(Database database, long count) {
        JdbcTemplate jdbc = database.jdbc();
        List<String> indexes = jdbc.query(
                "select indexdef from pg_indexes where tablename = 'sleep_change'", (row, n) -> row.getString(1));
        jdbc.execute("""
                begin;
                create unlogged table longer (like sleep_change including defaults) with (autovacuum_enabled = false);
                insert into longer select * from sleep_change order by seq;
                drop table sleep_change;
                alter table longer rename to sleep_change""");
        jdbc.update(
                "insert into sleep_change (feed_id, seq, generation, deleted, doc_id, part)"
                        + " select id, head + n, 2, true, (1000000000 + n)::text, ''"
                        + " from (select id, head, generate_series(1, ?) n from sleep_feed) f",
                count);
        jdbc.execute("set local maintenance_work_mem = '1GB'");
        indexes.forEach(jdbc::execute);
        jdbc.update("update sleep_feed set head = head + ?", count);
        jdbc.execute("commit");
    }
}
