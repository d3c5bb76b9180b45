package io.sleepsync.autoconfigure;

import io.sleepsync.wire.DeltaFormat;
import io.sleepsync.wire.Differences;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * The settings of subscribers.
 *
 * @param subscribers Services to call when a feed changes, by name.
 * @param subscribersFile A subscribers.json as for mu-semtech's delta service. The default is the SUBSCRIBERSFILE
 *     environment variable.
 * @param subscriptions Limits for all subscribers, and for registering over HTTP.
 */
@ConfigurationProperties("sleep")
public record SleepSubscriberProperties(
        @DefaultValue Map<String, Subscriber> subscribers,
        @Nullable String subscribersFile,
        @DefaultValue Subscriptions subscriptions) {

    /**
     * One service.
     *
     * @param feed The path of the feed, such as /dogs.
     * @param callback The URL to post to.
     * @param headers Headers to send with each post.
     * @param differences What really changed, or what each write asked for.
     * @param format The shape of the bodies.
     * @param secret The key for signatures: whsec_ and Base64. Without it, posts are not signed.
     * @param batchSize Call when this many changes wait.
     * @param interval Call when any change has waited this long.
     */
    public record Subscriber(
            @Nullable String feed,
            @Nullable String callback,
            @DefaultValue Map<String, String> headers,
            @DefaultValue("effective") Differences differences,
            @DefaultValue("changes") DeltaFormat format,
            @Nullable String secret,
            @DefaultValue("1") int batchSize,

            @DefaultValue("10s") @DurationUnit(ChronoUnit.SECONDS)
            Duration interval) {

        public Subscriber {
            headers = EnvironmentVariables.withDashes(headers);
        }
    }

    /**
     * Limits.
     *
     * @param allowedCallbacks URL prefixes that callers may register. While there is none, registering gets 403.
     * @param maxPerFeed The most subscriptions that callers may make to one feed.
     * @param maxPerCaller The most subscriptions that one logged-in caller may make to one feed.
     * @param renewWithin How long a subscription that needed a login or a right is served without being posted again.
     * @param deltaFormat The format for the subscribers file and the /registerFor routes.
     * @param timeout How long a subscriber may take to answer.
     * @param pauseAfter How many failures in a row pause a subscriber; 0 for never.
     * @param maxChangesPerMessage The most changes in one post.
     * @param maxBacklog How many writes a subscriber may fall behind before it needs a resync.
     * @param keepUnconfigured How long changes are kept for a subscriber that is in no running instance's settings.
     */
    public record Subscriptions(
            @DefaultValue List<String> allowedCallbacks,
            @DefaultValue("100") int maxPerFeed,
            @DefaultValue("10") int maxPerCaller,
            @DefaultValue("24h") Duration renewWithin,
            @DefaultValue("triples") DeltaFormat deltaFormat,
            @DefaultValue("15s") Duration timeout,
            @DefaultValue("300") int pauseAfter,
            @DefaultValue("1000") int maxChangesPerMessage,
            @DefaultValue("1000000") long maxBacklog,
            @DefaultValue("1h") Duration keepUnconfigured) {}
}
