package io.sleepsync.autoconfigure;

import io.sleepsync.ChangeFeed;
import io.sleepsync.CursorGoneException;
import io.sleepsync.follow.FollowerStatus;
import io.sleepsync.follow.Followers;
import io.sleepsync.publish.Publishing;
import io.sleepsync.store.Database;
import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedCatalog;
import java.util.List;
import java.util.Locale;
import java.util.NoSuchElementException;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;

/** Shows each feed, scan and follower. Its commands exist only where the app grants unrestricted access. */
@WebEndpoint(id = "sleep", defaultAccess = Access.READ_ONLY)
final class SleepEndpoint {

    record State(List<FeedDescriptor> feeds, List<FollowerStatus> followers) implements OperationResponseBody {}

    record Refusal(String error) implements OperationResponseBody {}

    private static final Log log = LogFactory.getLog(SleepEndpoint.class);
    private static final int CONFLICT = 409;

    private final FeedCatalog catalog;
    private final Publishing publishing;
    private final Database database;
    private final Followers followers;
    private final BeanFactory beans;

    SleepEndpoint(
            FeedCatalog catalog, Publishing publishing, Database database, Followers followers, BeanFactory beans) {
        this.catalog = catalog;
        this.publishing = publishing;
        this.database = database;
        this.followers = followers;
        this.beans = beans;
    }

    @ReadOperation
    public State state() {
        List<FeedDescriptor> feeds = catalog.all().stream()
                .map(feed -> FeedDescriptor.of(feed, publishing.report(feed), database))
                .toList();
        return new State(feeds, followers.statuses());
    }

    @WriteOperation
    public WebEndpointResponse<Refusal> run(
            @Selector String command, @Nullable String feed, @Nullable String follower, @Nullable String since) {
        try {
            String target = execute(command.toLowerCase(Locale.ROOT), feed, follower, since);
            log.info("The sleep endpoint ran " + command + " on " + target);
            return new WebEndpointResponse<>(WebEndpointResponse.STATUS_NO_CONTENT);
        } catch (NoSuchElementException e) {
            return refuse(e, WebEndpointResponse.STATUS_NOT_FOUND);
        } catch (IllegalArgumentException | CursorGoneException e) {
            return refuse(e, WebEndpointResponse.STATUS_BAD_REQUEST);
        } catch (IllegalStateException e) {
            return refuse(e, CONFLICT);
        }
    }

    /** Returns the feed or follower that it acted on. */
    private String execute(String command, @Nullable String path, @Nullable String follower, @Nullable String since) {
        if (command.equals("scan") || command.equals("reset")) {
            Feed feed = feed(required("feed", path));
            ChangeFeed<?> changes = new LocalChangeFeed<>(feed.type(), beans);
            if (command.equals("reset")) {
                changes.reset();
            } else if (publishing.report(feed) != null) {
                changes.scan();
            } else {
                throw new IllegalArgumentException("The feed " + feed.path() + " has no table to scan.");
            }
            return feed.path();
        }
        switch (command) {
            case "pause" -> followers.pause(required("follower", follower));
            case "resume" -> followers.resume(required("follower", follower));
            case "skip" -> followers.skip(required("follower", follower));
            case "replay" -> followers.replay(required("follower", follower), required("since", since));
            default ->
                throw new NoSuchElementException("The commands are scan, reset, pause, resume, skip and replay.");
        }
        return required("follower", follower);
    }

    private Feed feed(String path) {
        return catalog.byPath(path)
                .orElseThrow(() -> new NoSuchElementException("There is no feed at " + path + ". The feeds are "
                        + catalog.all().stream().map(Feed::path).toList() + "."));
    }

    private static String required(String name, @Nullable String value) {
        if (value == null || value.isBlank()) {
            throw new IllegalArgumentException("This command needs \"" + name + "\" in its JSON body.");
        }
        return value.strip();
    }

    private static WebEndpointResponse<Refusal> refuse(RuntimeException reason, int status) {
        return new WebEndpointResponse<>(new Refusal(String.valueOf(reason.getMessage())), status);
    }
}
