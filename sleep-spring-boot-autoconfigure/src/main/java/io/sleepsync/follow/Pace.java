package io.sleepsync.follow;

import java.time.Duration;

/**
 * When a follower runs. A run takes everything that waits.
 *
 * @param batchSize a run starts when this many changes wait
 * @param interval or when any has waited this long
 * @param maxItems the most that the target is handed at once
 * @param pauseAfter how many failures in a row pause the follower until it is resumed; 0 for never
 */
public record Pace(int batchSize, Duration interval, int maxItems, int pauseAfter) {}
