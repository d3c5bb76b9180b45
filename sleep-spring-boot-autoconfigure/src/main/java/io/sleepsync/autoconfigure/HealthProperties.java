package io.sleepsync.autoconfigure;

import io.sleepsync.store.SetupException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * The settings of the health indicator.
 *
 * @param enabled Whether to enable the SLEEP health check.
 * @param stalledAfter How long a feed's keys may wait with nothing published before the status is DOWN.
 */
@ConfigurationProperties("management.health.sleep")
record HealthProperties(
        @DefaultValue("true") boolean enabled,

        @DefaultValue("1m") @DurationUnit(ChronoUnit.SECONDS)
        Duration stalledAfter) {

    HealthProperties {
        if (stalledAfter.isNegative() || stalledAfter.isZero()) {
            throw new SetupException(
                    "management.health.sleep.stalled-after is " + stalledAfter + ", but must be above zero.",
                    "Give it a duration such as 1m.");
        }
    }
}
