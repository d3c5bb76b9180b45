package io.sleepsync.operations;

import static org.assertj.core.api.Assertions.assertThat;

import io.sleepsync.autoconfigure.SleepAutoConfiguration;
import io.sleepsync.autoconfigure.SleepFollowAutoConfiguration;
import io.sleepsync.autoconfigure.SleepOperationsAutoConfiguration;
import io.sleepsync.testing.Db;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class WithoutActuatorTest {

    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withBean(DataSource.class, () -> Db.H2.create().outside().getDataSource())
            .withConfiguration(AutoConfigurations.of(
                    SleepAutoConfiguration.class,
                    SleepFollowAutoConfiguration.class,
                    SleepOperationsAutoConfiguration.class));

    @Test
    void addsNothingWithoutTheLibraries() {
        runner.withClassLoader(new FilteredClassLoader(
                        "org.springframework.boot.actuate", "org.springframework.boot.health", "io.micrometer.core"))
                .run(context -> assertThat(context)
                        .hasBean("sleepFollowers")
                        .doesNotHaveBean("sleepHealthIndicator")
                        .doesNotHaveBean("sleepMetrics")
                        .doesNotHaveBean("sleepEndpoint"));
    }

    @Test
    void theEndpointWaitsToBeExposed() {
        runner.run(context -> assertThat(context)
                .hasBean("sleepHealthIndicator")
                .hasBean("sleepMetrics")
                .doesNotHaveBean("sleepEndpoint"));
    }
}
