package io.sleepsync.autoconfigure;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * The settings of replications.
 *
 * @param replications One-way replications, by name.
 */
@ConfigurationProperties("sleep")
public record ReplicationProperties(@DefaultValue Map<String, Replication> replications) {

    /**
     * One replication.
     *
     * @param source URL of another app's feed or of a CouchDB database, or the path of a local feed.
     * @param target Name of a local entity, or URL of a CouchDB database.
     * @param batchSize A run starts when this many changes wait.
     * @param interval A run starts when any change has waited this long.
     * @param timeout How long one HTTP request may take, apart from waiting for a change.
     * @param sourceHeaders Headers of every request to the source.
     * @param targetHeaders Headers of every request to the target.
     * @param replicateUrl URL of a CouchDB's _replicate, which is then asked to do the copy.
     * @param prune Whether a resync removes from the target what the source does not list. By default it does, unless
     *     another replication has the same target.
     * @param keepNewer Whether to ignore a document whose version is lower than the target row's.
     */
    public record Replication(
            @DefaultValue("") String source,
            @DefaultValue("") String target,
            @DefaultValue("1") int batchSize,

            @DefaultValue("10s") @DurationUnit(ChronoUnit.SECONDS)
            Duration interval,

            @DefaultValue("60s") @DurationUnit(ChronoUnit.SECONDS)
            Duration timeout,

            @DefaultValue Map<String, String> sourceHeaders,
            @DefaultValue Map<String, String> targetHeaders,
            @DefaultValue("") String replicateUrl,
            @Nullable Boolean prune,
            boolean keepNewer) {

        public Replication {
            sourceHeaders = EnvironmentVariables.withDashes(sourceHeaders);
            targetHeaders = EnvironmentVariables.withDashes(targetHeaders);
        }

        /** URLs and headers may hold credentials. */
        @Override
        public String toString() {
            return "Replication";
        }
    }
}
