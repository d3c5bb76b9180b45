package io.sleepsync.follow;

import static org.assertj.core.api.Assertions.assertThat;

import io.sleepsync.store.Feed;
import io.sleepsync.store.Partitioning;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PartitionPathTest {

    @Test
    void leavesOutTheTenantAndKeepsEachValueInItsSegment() {
        Partitioning split = new Partitioning(List.of("team", "owner"), () -> "acme");
        Feed feed =
                new Feed(1, "Note", "/{team}/{owner}/notes", Object.class, Feed.Content.IDS, false, "", true, split);
        String partition = split.keyForCaller(List.of("{owner}", "a/b c"));

        assertThat(PartitionPath.of(feed, partition)).isEqualTo("/%7Bowner%7D/a%2Fb%20c/notes");
        assertThat(PartitionPath.variables(feed, partition)).isEqualTo(Map.of("team", "{owner}", "owner", "a/b c"));
    }
}
