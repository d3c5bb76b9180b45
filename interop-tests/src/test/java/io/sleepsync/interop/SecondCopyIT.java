package io.sleepsync.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sleepsync.testing.Db;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** A second sample app, on PostgreSQL, that follows the first by command-line properties alone. */
class SecondCopyIT {

    @Test
    void followsTheFirst() throws IOException {
        SampleJar first = SampleJar.shared();
        Db.Instance database = Db.POSTGRES.create();
        try (SampleJar second = SampleJar.start(
                "--spring.profiles.active=postgres",
                "--spring.datasource.url=" + database.url(),
                "--sample.seed=false",
                "--sleep.replications.owners.source=" + first.url("/owners"),
                "--sleep.replications.owners.target=Owner",
                "--sleep.replications.dogs.source=" + first.url("/dogs"),
                "--sleep.replications.dogs.target=Dog")) {
            String id = first.add("Copied");
            awaitEqual(first, second);
            assertThat(database.outside().queryForList("select name from dog", String.class))
                    .contains("Copied");

            first.delete(id);
            awaitEqual(first, second);
        }
    }

    private static void awaitEqual(SampleJar first, SampleJar second) {
        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(second.get("/dogs")).isEqualTo(first.get("/dogs")));
    }
}
