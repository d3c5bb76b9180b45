package io.sleepsync.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sleepsync.CursorGoneException;
import io.sleepsync.testing.Db;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class ResetTest {

    @Test
    void afterManyResetsJavaScriptStillHoldsASeqExactly() {
        Db.Instance db = Db.H2.create();
        Feeds feeds = new Feeds(Database.open(new DriverManagerDataSource(db.url(), db.user(), ""), null, true));
        Feed feed = new Feed(
                feeds.register("Dog"),
                "Dog",
                "/dogs",
                void.class,
                Feed.Content.IDS,
                false,
                "",
                true,
                Partitioning.NONE);
        db.outside().update("update sleep_feed set head = 7");

        for (int i = 0; i < 15; i++) {
            long cursor = feeds.state(feed).head();
            feeds.reset(feed);
            assertThatThrownBy(() -> feeds.state(feed).checkCursor(cursor)).isInstanceOf(CursorGoneException.class);
        }

        assertThat(feeds.state(feed).head()).isLessThan(1L << 53);
    }
}
