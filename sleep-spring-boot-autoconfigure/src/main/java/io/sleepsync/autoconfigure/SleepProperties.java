package io.sleepsync.autoconfigure;

import io.sleepsync.store.SetupException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * The settings of the feeds themselves.
 *
 * @param enabled Whether SLEEP runs at all. If false, it adds no bean, route, listener or table.
 */
@ConfigurationProperties("sleep")
record SleepProperties(
        @DefaultValue("true") boolean enabled,
        @DefaultValue Schema schema,
        @DefaultValue Capture capture,
        @DefaultValue Scan scan,
        @DefaultValue History history) {

    /**
     * Our tables.
     *
     * @param migrate Whether to create the sleep_ tables. If false, start-up only checks that they are there.
     * @param name Schema of the sleep_ tables. By default hibernate.default_schema, or else the connection's schema.
     */
    record Schema(
            @DefaultValue("true") boolean migrate, @Nullable String name) {}

    /**
     * How writes are noticed.
     *
     * @param triggers Whether database triggers record the exact keys of every writer. If false, they are removed.
     */
    record Capture(@DefaultValue("false") boolean triggers) {}

    /**
     * The comparison of tables with their feeds.
     *
     * @param interval Least pause between periodic scans of a feed. It is longer where a scan takes over 1% of it.
     */
    record Scan(
            @DefaultValue("1m") @DurationUnit(ChronoUnit.SECONDS)
            Duration interval) {

        Scan {
            requirePositive("sleep.scan.interval", interval, "1m");
        }
    }

    /**
     * The journal of feeds with history.
     *
     * @param retention How long operations stay in the history.
     */
    record History(
            @DefaultValue("30d") @DurationUnit(ChronoUnit.DAYS)
            Duration retention) {

        History {
            requirePositive("sleep.history.retention", retention, "30d");
        }
    }

    private static void requirePositive(String property, Duration value, String example) {
        if (value.isNegative() || value.isZero() || value.toDays() > 36_500) {
            throw new SetupException(
                    property + " is " + value + ", but must be above zero and at most 100 years.",
                    "Give it a duration with a unit, as in " + property + "=" + example + ".");
        }
    }
}
