package io.sleepsync.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.sleepsync.testing.Db;
import java.util.List;
import org.junit.jupiter.api.Test;

class PagePlanTest {

    @Test
    void aPageReadsOnlyItsRowsWhileTheStatisticsAreStale() {
        Database database = Database.open(Db.POSTGRES.create().outside().getDataSource(), null, true);
        database.write(sql -> sql.execute("alter table sleep_change set (autovacuum_enabled = false);"
                + " insert into sleep_change (feed_id, doc_id, part, seq, generation, deleted)"
                + " select 1, n, '', n, 1, true from generate_series(1, 50000) n"));
        Feed feed = new Feed(1, "Dog", "/dogs", void.class, Feed.Content.IDS, false, "", true, Partitioning.NONE);
        Span span = new Span(feed, Partitioning.WHOLE, 0, 50_000);
        String query =
                "explain analyze select * from sleep_change where " + span.condition() + span.order(false) + " limit ?";

        List<String> plan = database.read(sql -> sql.page(query, row -> row.getString(1), span.parameters(100)));

        assertThat(plan)
                .anyMatch(
                        step -> step.contains("Index Scan using sleep_change_seq") && step.contains("rows=100 loops=1"))
                .noneMatch(step -> step.contains("Sort"));
        assertThat(new Changelog(database).count(span)).isEqualTo(50_000);
    }
}
