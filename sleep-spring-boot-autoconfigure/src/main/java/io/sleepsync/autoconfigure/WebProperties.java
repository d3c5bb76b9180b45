package io.sleepsync.autoconfigure;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * How feeds are served over HTTP.
 *
 * @param readThreads Threads that read the database for feed clients, and so the most connections that they use.
 * @param reauthorizeAfter How long a live answer to a logged-in user lasts. The client then reconnects, and its access
 *     is checked again.
 * @param revisionDepth How many missed updates of one document PouchDB and CouchDB can catch up on without a conflict.
 * @param maxCheckpoints How many replication checkpoints each user may keep per feed. Anonymous callers count as one.
 * @param maxWaitingClients How many clients may follow feeds live on this instance. By default, as many as the servlet container can
 *     hold in half the heap.
 */
@ConfigurationProperties("sleep.web")
record WebProperties(
        @DefaultValue("4") int readThreads,

        @DefaultValue("10m") @DurationUnit(ChronoUnit.SECONDS)
        Duration reauthorizeAfter,

        @DefaultValue("10000") int revisionDepth,
        @DefaultValue("1000") int maxCheckpoints,
        @Nullable Integer maxWaitingClients) {

    /** Mostly the buffers that Tomcat keeps for any open request. */
    private static final long BYTES_PER_CLIENT = 128 << 10;

    private static final long BYTES_PER_CLIENT_ON_JETTY = 20 << 10;

    WebProperties {
        requirePositive("read-threads", readThreads);
        requirePositive("reauthorize-after", reauthorizeAfter.toMillis());
        requirePositive("revision-depth", revisionDepth);
        requirePositive("max-checkpoints", maxCheckpoints);
        if (maxWaitingClients != null) {
            requirePositive("max-waiting-clients", maxWaitingClients);
        }
    }

    long waitingClientLimit(boolean jetty) {
        return maxWaitingClients != null
                ? maxWaitingClients
                : Runtime.getRuntime().maxMemory() / 2 / (jetty ? BYTES_PER_CLIENT_ON_JETTY : BYTES_PER_CLIENT);
    }

    private static void requirePositive(String name, long value) {
        if (value <= 0) {
            throw new IllegalArgumentException("sleep.web." + name + " must be above 0.");
        }
    }
}
