package io.sleepsync.store;

import org.jspecify.annotations.Nullable;

/**
 * How far a feed's scan has come.
 *
 * @param step counts saves, so that two instances cannot both continue one pass
 * @param served the scan requests that finished passes have answered
 * @param serving the requests that the running pass saw before it started; equal to {@code served} if it is periodic
 * @param resumeAt the last id, or in {@link Phase#LOG} the last seq, that was compared
 * @param passRows the table rows that the running pass has met
 * @param tableRows the rows that the last pass met, or the running one if it has met more
 */
public record ScanProgress(
        long step,
        long served,
        long serving,
        Phase phase,
        @Nullable String resumeAt,
        long passRows,
        long tableRows) {

    /** Stored by position. */
    public enum Phase {
        IDLE,
        /** Looks for rows whose document is missing or outdated. */
        TABLE,
        /** Looks for documents whose row is gone. */
        LOG
    }

    public static ScanProgress load(Sql sql, Feed feed) {
        return sql.first(
                        "select step, served, serving, phase, resume_at, pass_rows, table_rows from sleep_scan"
                                + " where feed_id = ?",
                        row -> new ScanProgress(
                                row.getLong(1),
                                row.getLong(2),
                                row.getLong(3),
                                Phase.values()[row.getInt(4)],
                                row.getString(5),
                                row.getLong(6),
                                row.getLong(7)),
                        feed.id())
                .orElseThrow();
    }

    /** Returns false, and stores nothing, if somebody else has moved the scan since the step before this one. */
    public boolean save(Sql sql, Feed feed) {
        return sql.update(
                        "update sleep_scan set step = ?, served = ?, serving = ?, phase = ?, resume_at = ?,"
                                + " pass_rows = ?, table_rows = ? where feed_id = ? and step = ?",
                        step,
                        served,
                        serving,
                        phase.ordinal(),
                        resumeAt,
                        passRows,
                        tableRows,
                        feed.id(),
                        step - 1)
                == 1;
    }

    public boolean isBackfill() {
        return served == 0;
    }

    public boolean isPeriodic() {
        return serving == served;
    }

    public ScanProgress begin(long requests) {
        return new ScanProgress(step + 1, served, requests, Phase.TABLE, null, 0, tableRows);
    }

    public ScanProgress advance(Phase next, @Nullable String position, int rowsMet) {
        long rows = passRows + rowsMet;
        return new ScanProgress(step + 1, served, serving, next, position, rows, Math.max(tableRows, rows));
    }

    public ScanProgress finish() {
        return new ScanProgress(step + 1, serving, serving, Phase.IDLE, null, 0, passRows);
    }
}
