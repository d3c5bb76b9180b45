package io.sleepsync.autoconfigure;

import io.sleepsync.follow.Followers;
import io.sleepsync.store.Database;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.context.annotation.Bean;

/** Runs the followers. */
@AutoConfiguration(afterName = "io.sleepsync.autoconfigure.SleepAutoConfiguration")
@ConditionalOnBean(Database.class)
public final class SleepFollowAutoConfiguration {

    @Bean
    Followers sleepFollowers(Database database) {
        return new Followers(database);
    }
}
