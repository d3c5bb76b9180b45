package io.sleepsync.publish;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a feed's publishing goes on this instance, from memory.
 *
 * @param lag how long keys have been waiting with no round finishing
 * @param published the changes that this instance has numbered
 * @param foundByScan those of them that only a periodic scan had noticed
 * @param failingRows the rows whose documents cannot be built
 */
public record FeedReport(
        Duration lag,
        long published,
        long foundByScan,
        long failingRows,
        @Nullable String publisherError,
        @Nullable String scanError) {}
