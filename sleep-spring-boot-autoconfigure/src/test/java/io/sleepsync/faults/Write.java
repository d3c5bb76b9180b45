package io.sleepsync.faults;

import org.springframework.jdbc.core.JdbcTemplate;

/** The kinds of transaction that the writers draw from. */
enum Write {
    /** Comes first, so that the scans which later kinds request cover it. */
    OTHER_PROGRAM,
    /** A row that is never written again, so that no later write can hide that it was skipped. */
    INSERT_ONCE,
    /** As above, but later transactions overtake it. */
    SLOW_COMMIT,
    ONE_ENTITY,
    ENTITY_BATCH,
    ENTITY_DELETE,
    BULK_JPQL,
    NATIVE_SQL,
    JDBC_TEMPLATE,
    CASCADE,
    NEW_FEED,
    ROLLED_BACK;

    static final int BULK_ROWS = 600;

    /** Also brings deleted dogs back. */
    static int upsert(JdbcTemplate jdbc, long stamp, long from) {
        return jdbc.update(
                "insert into dog (id, stamp, kennel_id) select n, ?, n % ? from generate_series(?, ?) n"
                        + " on conflict (id) do update set stamp = excluded.stamp",
                stamp, Model.KENNELS, from, from + BULK_ROWS - 1);
    }

    /** Rows that a frozen instance has locked must not stop all writers. */
    static void limitLockWaits(JdbcTemplate jdbc) {
        jdbc.queryForObject("select set_config('lock_timeout', '1s', true)", String.class);
    }

    /** Lets the database tell what committed, also where the writer never got an answer. */
    void record(JdbcTemplate jdbc, long stamp, int rows) {
        jdbc.update("insert into committed values (?, ?, ?)", stamp, name(), rows);
    }
}
