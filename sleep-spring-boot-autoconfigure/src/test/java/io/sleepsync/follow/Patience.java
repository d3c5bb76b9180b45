package io.sleepsync.follow;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import org.awaitility.core.ThrowingRunnable;

/** Waits for what followers do on their own threads. */
final class Patience {

    private Patience() {}

    static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofSeconds(40))
                .pollInterval(Duration.ofMillis(20))
                .untilAsserted(assertion);
    }

    /** For what must not happen. */
    static void steadily(ThrowingRunnable assertion) {
        await().during(Duration.ofMillis(400))
                .atMost(Duration.ofSeconds(10))
                .pollInterval(Duration.ofMillis(20))
                .untilAsserted(assertion);
    }
}
