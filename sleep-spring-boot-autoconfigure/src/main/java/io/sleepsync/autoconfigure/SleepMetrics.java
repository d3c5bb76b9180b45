package io.sleepsync.autoconfigure;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.sleepsync.follow.FollowerStatus;
import io.sleepsync.follow.Followers;
import io.sleepsync.publish.FeedReport;
import io.sleepsync.publish.Publishing;
import io.sleepsync.store.Daemons;
import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedCatalog;
import io.sleepsync.store.Pending;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** What needs a query is sampled in the background, so that a scrape of the app never waits for the database. */
final class SleepMetrics implements MeterBinder, AutoCloseable {

    private static final Log log = LogFactory.getLog(SleepMetrics.class);
    private static final long SECONDS_BETWEEN_SAMPLES = 5;

    private final List<Feed> feeds;
    private final Publishing publishing;
    private final Pending pending;
    private final Followers followers;
    private final ScheduledExecutorService sampler;

    private volatile Map<Integer, Long> pendingKeys = Map.of();
    private volatile Map<String, FollowerStatus> statuses = Map.of();

    SleepMetrics(FeedCatalog catalog, Publishing publishing, Pending pending, Followers followers) {
        this.feeds = catalog.all().stream()
                .filter(feed -> publishing.report(feed) != null)
                .toList();
        this.publishing = publishing;
        this.pending = pending;
        this.followers = followers;
        this.sampler = Executors.newSingleThreadScheduledExecutor(new Daemons("metrics"));
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        feeds.forEach(feed -> bind(feed, registry));
        MultiGauge lags = MultiGauge.builder("sleep.follower.lag")
                .description("About how many changes wait for a follower")
                .register(registry);
        MultiGauge failures = MultiGauge.builder("sleep.follower.failures")
                .description("How many of a follower's attempts in a row have failed")
                .register(registry);
        sampler.scheduleWithFixedDelay(
                () -> {
                    sample();
                    lags.register(rows(FollowerStatus::lag));
                    failures.register(rows(FollowerStatus::failures));
                },
                1,
                SECONDS_BETWEEN_SAMPLES,
                TimeUnit.SECONDS);
    }

    private void bind(Feed feed, MeterRegistry registry) {
        Tags tags = Tags.of("feed", feed.path());
        TimeGauge.builder(
                        "sleep.feed.lag",
                        feed,
                        TimeUnit.MILLISECONDS,
                        it -> report(it).lag().toMillis())
                .description("How long keys have waited with nothing published")
                .tags(tags)
                .register(registry);
        Gauge.builder("sleep.feed.pending", () -> pendingKeys.get(feed.id()))
                .description("Keys that wait for the publisher")
                .tags(tags)
                .register(registry);
        Gauge.builder("sleep.feed.failing", () -> report(feed).failingRows())
                .description("Rows whose documents cannot be built")
                .tags(tags)
                .register(registry);
        FunctionCounter.builder("sleep.feed.published", feed, it -> report(it).published())
                .description("Changes that this instance has published")
                .tags(tags)
                .register(registry);
        FunctionCounter.builder("sleep.feed.uncaptured", feed, it -> report(it).foundByScan())
                .description("Published changes that only a periodic scan had noticed")
                .tags(tags)
                .register(registry);
    }

    private FeedReport report(Feed feed) {
        return Objects.requireNonNull(publishing.report(feed));
    }

    /** Without an answer the gauges show no value, rather than an old one. */
    private void sample() {
        try {
            if (publishing.isRunning()) {
                pendingKeys = feeds.stream().collect(Collectors.toMap(Feed::id, pending::countKeys));
                statuses = followers.statuses().stream().collect(Collectors.toMap(FollowerStatus::name, it -> it));
            }
        } catch (RuntimeException e) {
            log.debug("SLEEP's metrics could not be sampled", e);
            pendingKeys = Map.of();
            statuses = Map.of();
        }
    }

    private List<MultiGauge.Row<?>> rows(ToDoubleFunction<FollowerStatus> value) {
        return statuses.keySet().stream()
                .<MultiGauge.Row<?>>map(name -> MultiGauge.Row.of(Tags.of("follower", name), () -> {
                    FollowerStatus status = statuses.get(name);
                    return status == null ? Double.NaN : value.applyAsDouble(status);
                }))
                .toList();
    }

    @Override
    public void close() {
        sampler.shutdown();
    }
}
