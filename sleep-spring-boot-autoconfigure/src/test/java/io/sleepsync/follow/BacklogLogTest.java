package io.sleepsync.follow;

import static org.assertj.core.api.Assertions.assertThat;

import io.sleepsync.testing.LogCapture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class BacklogLogTest {

    private long seconds;
    private final BacklogLog backlog = new BacklogLog("slow", () -> TimeUnit.SECONDS.toNanos(seconds));

    @Test
    void onlyALongBacklogLogsItsProgressAndTimeLeft() {
        try (LogCapture log = new LogCapture()) {
            backlog.delivered(5, 0);
            seconds = 3600;
            for (int pending = 2500; pending >= 0; pending -= 100) {
                backlog.delivered(100, pending);
                seconds++;
            }
            backlog.delivered(5, 0);

            assertThat(log.lines())
                    .filteredOn(line -> line.startsWith("Follower slow"))
                    .containsExactly(
                            "Follower slow: 1100 of about 2600 changes, about 15 s left",
                            "Follower slow: 2100 of about 2600 changes, about 5 s left",
                            "Follower slow has caught up: 2600 changes in 25 s");
        }
    }
}
