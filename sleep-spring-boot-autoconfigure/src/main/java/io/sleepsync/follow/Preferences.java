package io.sleepsync.follow;

import io.sleepsync.wire.DeltaFormat;
import io.sleepsync.wire.Differences;
import java.time.Duration;

/**
 * What a subscriber wants to be told, and when.
 *
 * @param batchSize it is called when this many changes wait
 * @param interval or when any has waited this long
 */
public record Preferences(Differences differences, DeltaFormat format, int batchSize, Duration interval) {

    public static final int DEFAULT_BATCH_SIZE = 1;
    public static final Duration DEFAULT_INTERVAL = Duration.ofSeconds(10);

    public Preferences {
        if (batchSize < 1) {
            throw new IllegalArgumentException("batch-size must be at least 1");
        }
        if (interval.isNegative() || interval.compareTo(Duration.ofDays(365)) > 0) {
            throw new IllegalArgumentException("interval must be between 0 and 365 days");
        }
    }

    boolean potential() {
        return differences == Differences.POTENTIAL;
    }
}
