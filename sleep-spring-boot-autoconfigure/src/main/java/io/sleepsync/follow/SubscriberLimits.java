package io.sleepsync.follow;

import io.sleepsync.wire.AllowedCallbacks;
import java.time.Duration;

/** The settings under {@code sleep.subscriptions}, where each is described. */
public record SubscriberLimits(
        AllowedCallbacks allowedCallbacks,
        int maxPerFeed,
        int maxPerCaller,
        Duration renewWithin,
        Duration timeout,
        int pauseAfter,
        int maxChangesPerMessage,
        long maxBacklog,
        Duration keepUnconfigured) {}
