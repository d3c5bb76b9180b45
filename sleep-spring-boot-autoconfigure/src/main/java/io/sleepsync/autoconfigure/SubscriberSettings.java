package io.sleepsync.autoconfigure;

import io.sleepsync.follow.Preferences;
import io.sleepsync.follow.Subscriber;
import io.sleepsync.follow.SubscriberLimits;
import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedCatalog;
import io.sleepsync.store.SetupException;
import io.sleepsync.wire.AllowedCallbacks;
import io.sleepsync.wire.Remote;
import io.sleepsync.wire.SubscribersFile;
import io.sleepsync.wire.WebhookSecret;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.springframework.boot.io.ApplicationResourceLoader;
import org.springframework.core.env.Environment;
import org.springframework.util.DigestUtils;
import org.springframework.util.StringUtils;

/** Checks the subscribers' settings, and refuses to start with any that cannot work. */
record SubscriberSettings(SleepSubscriberProperties properties, FeedCatalog catalog) {

    private static final String LIMITS = "sleep.subscriptions.";
    private static final int SHORTEST_MILLIS = 100;

    static SubscriberLimits limits(SleepSubscriberProperties.Subscriptions given) {
        atLeast("max-per-feed", given.maxPerFeed(), 1, "");
        atLeast("max-per-caller", given.maxPerCaller(), 1, "");
        atLeast("pause-after", given.pauseAfter(), 0, "");
        atLeast("max-changes-per-message", given.maxChangesPerMessage(), 1, "");
        atLeast("max-backlog", given.maxBacklog(), 1, "");
        atLeast("renew-within", given.renewWithin().toMillis(), SHORTEST_MILLIS, "ms");
        atLeast("timeout", given.timeout().toMillis(), SHORTEST_MILLIS, "ms");
        atLeast("keep-unconfigured", given.keepUnconfigured().toMillis(), SHORTEST_MILLIS, "ms");
        return new SubscriberLimits(
                checked(
                        LIMITS + "allowed-callbacks",
                        "List prefixes such as https://search.example/hooks/.",
                        () -> new AllowedCallbacks(given.allowedCallbacks())),
                given.maxPerFeed(),
                given.maxPerCaller(),
                given.renewWithin(),
                given.timeout(),
                given.pauseAfter(),
                given.maxChangesPerMessage(),
                given.maxBacklog(),
                given.keepUnconfigured());
    }

    /** Those of {@code sleep.subscribers}, and those of the file. */
    List<Subscriber> subscribers(Environment environment) {
        UnknownSettings unknown = new UnknownSettings(environment);
        unknown.refuseInEach("sleep.subscribers", SleepSubscriberProperties.Subscriber.class);
        unknown.refuseIn("sleep.subscriptions", SleepSubscriberProperties.Subscriptions.class);
        List<Subscriber> subscribers = new ArrayList<>();
        properties.subscribers().forEach((name, given) -> subscribers.add(named(name, given)));
        String file = properties.subscribersFile() == null
                ? environment.getProperty("SUBSCRIBERSFILE")
                : properties.subscribersFile();
        if (file != null && !file.isBlank()) {
            subscribers.addAll(inFile(file.strip()));
        }
        return subscribers;
    }

    private Subscriber named(String name, SleepSubscriberProperties.Subscriber given) {
        String key = "sleep.subscribers." + name;
        String path = Objects.requireNonNullElse(given.feed(), "");
        Feed feed = catalog.byPath(path)
                .filter(found -> !path.isBlank())
                .orElseThrow(() -> new SetupException(
                        key + ".feed is \"" + path + "\", which is not the path of a feed.",
                        "Set it to one of "
                                + catalog.all().stream().map(Feed::path).toList() + "."));
        Remote callback = checked(
                key + ".callback, or one of its headers,",
                "Set it to the URL that is to be posted to.",
                () -> new Remote(Objects.requireNonNullElse(given.callback(), ""), given.headers()));
        String secretText = given.secret();
        WebhookSecret secret = secretText == null
                ? null
                : checked(
                        key + ".secret",
                        "Make one with: echo whsec_$(openssl rand -base64 32)",
                        () -> WebhookSecret.parse(secretText));
        Preferences preferences = checked(
                key,
                "Correct the value.",
                () -> new Preferences(given.differences(), given.format(), given.batchSize(), given.interval()));
        return new Subscriber(Subscriber.nameFor(name), feed, null, callback, secret, preferences);
    }

    private List<Subscriber> inFile(String location) {
        String what = "The subscribers file " + location;
        String fix = "Correct the file, or what sleep.subscribers-file or SUBSCRIBERSFILE names.";
        byte[] content;
        try {
            content = ApplicationResourceLoader.get().getResource(location).getContentAsByteArray();
        } catch (IOException e) {
            throw new SetupException(what + " cannot be read: " + e, fix, e);
        }
        // By name, so that a URL which is listed twice counts once.
        Map<String, Subscriber> subscribers = new LinkedHashMap<>();
        for (SubscribersFile.Entry entry : checked(what, fix, () -> SubscribersFile.parse(content))) {
            Remote callback =
                    checked(what + ", at " + entry.place() + ",", fix, () -> new Remote(entry.callback(), Map.of()));
            Preferences preferences = new Preferences(
                    entry.differences(),
                    properties.subscriptions().deltaFormat(),
                    Preferences.DEFAULT_BATCH_SIZE,
                    Preferences.DEFAULT_INTERVAL);
            String digest = DigestUtils.md5DigestAsHex(callback.url().getBytes(StandardCharsets.UTF_8));
            for (Feed feed : catalog.all()) {
                if (!feed.partitioning().isSplit()) {
                    String name = Subscriber.nameFor(String.join(
                            ".",
                            StringUtils.delete(feed.name(), "/"),
                            entry.differences().label(),
                            digest.substring(0, 12)));
                    subscribers.put(name, new Subscriber(name, feed, null, callback, null, preferences));
                }
            }
        }
        return List.copyOf(subscribers.values());
    }

    private static void atLeast(String name, long value, long least, String unit) {
        if (value < least) {
            throw new SetupException(
                    LIMITS + name + " is " + value + unit + ".", "Set it to " + least + unit + " or more.");
        }
    }

    private static <T> T checked(String what, String fix, Supplier<T> reading) {
        try {
            return reading.get();
        } catch (IllegalArgumentException e) {
            String cause = StringUtils.trimTrailingCharacter(String.valueOf(e.getMessage()), '.');
            throw new SetupException(what + " cannot be used: " + StringUtils.uncapitalize(cause) + ".", fix);
        }
    }
}
