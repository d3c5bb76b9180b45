package io.sleepsync.autoconfigure;

import io.sleepsync.Change;
import io.sleepsync.ChangeFeed;
import io.sleepsync.ChangePage;
import io.sleepsync.FeedResponse;
import io.sleepsync.capture.Capture;
import io.sleepsync.jpa.DocumentBinder;
import io.sleepsync.jpa.EntityFeeds;
import io.sleepsync.publish.Publishing;
import io.sleepsync.store.ChangeRow;
import io.sleepsync.store.Changelog;
import io.sleepsync.store.Chunk;
import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedCatalog;
import io.sleepsync.store.Feeds;
import io.sleepsync.store.Heads;
import io.sleepsync.store.Key;
import io.sleepsync.store.Partitioning;
import io.sleepsync.store.Span;
import io.sleepsync.web.FeedResponses;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.springframework.beans.factory.BeanFactory;

/**
 * A feed as the app's code sees it. It finds our beans only when called: they depend on the app's controllers and
 * mappers, which may in turn depend on this one.
 */
final class LocalChangeFeed<T> implements ChangeFeed<T> {

    private static final int CHUNK_ROWS = 2000;

    private final Class<T> type;
    private final BeanFactory beans;
    private final List<String> pathValues;

    LocalChangeFeed(Class<T> type, BeanFactory beans) {
        this(type, beans, List.of());
    }

    private LocalChangeFeed(Class<T> type, BeanFactory beans, List<String> pathValues) {
        this.type = type;
        this.beans = beans;
        this.pathValues = pathValues;
    }

    @Override
    public ChangePage<T> read(String since, int limit) {
        return read(since, limit, type);
    }

    @Override
    public <D> ChangePage<D> read(String since, int limit, Class<D> documentType) {
        if (!since.matches("\\d{1,18}") || limit < 0) {
            throw new IllegalArgumentException(
                    "since must be \"0\" or a cursor from an earlier read, and limit not negative," + " but they are \""
                            + since + "\" and " + limit);
        }
        Feed feed = feed();
        String partition = feed.partitioning().keyForCaller(checked(feed, pathValues));
        if (partition == null) {
            throw new IllegalStateException(
                    "The feed of " + feed.name() + " is split by tenant, and this thread has none");
        }
        // The feeds start after all beans are built, and a bean may read while it is built.
        beans.getBean(Capture.class);
        Publishing publishing = beans.getBean(Publishing.class);
        publishing.startEarly();
        Heads.Fresh fresh = publishing.fresh(feed).join();
        fresh.state().checkCursor(Long.parseLong(since));
        Span rest =
                new Span(feed, partition, Long.parseLong(since), fresh.state().head());
        Changelog changelog = beans.getBean(Changelog.class);
        DocumentBinder binder = beans.getBean(DocumentBinder.class);
        List<Change<D>> changes = new ArrayList<>();
        while (changes.size() < limit && rest.after() < rest.through()) {
            Chunk<ChangeRow> chunk = changelog.read(rest, true, false, Math.min(CHUNK_ROWS, limit - changes.size()));
            for (ChangeRow row : chunk.rows()) {
                D document = row.body() == null ? null : binder.bind(row.body(), documentType);
                changes.add(new Change<>(
                        Long.toString(row.seq()), row.id(), row.deleted(), document, Partitioning.values(partition)));
            }
            rest = rest.after(
                    chunk.exhausted()
                            ? rest.through()
                            : chunk.rows().get(chunk.rows().size() - 1).seq());
        }
        return new ChangePage<>(changes, Long.toString(rest.after()), changelog.count(rest), fresh.behind());
    }

    @Override
    public ChangeFeed<T> partition(Object... values) {
        return new LocalChangeFeed<>(
                type,
                beans,
                checked(feed(), Arrays.stream(values).map(Partitioning::text).toList()));
    }

    @Override
    public FeedResponse serve() {
        Feed feed = feed();
        return beans.getBean(FeedResponses.class).serve(feed, checked(feed, pathValues));
    }

    @Override
    public void touch(Object id) {
        Feed feed = feed();
        beans.getBean(Capture.class)
                .request(
                        feed,
                        new Key(Key.Kind.CHECK, beans.getBean(EntityFeeds.class).idText(feed, id)));
    }

    @Override
    public void scan() {
        Feed feed = feed();
        beans.getBean(Publishing.class).skipScanPauses(feed);
        beans.getBean(Capture.class).request(feed, Key.SCAN);
    }

    @Override
    public void reset() {
        Feed feed = feed();
        beans.getBean(Feeds.class).reset(feed);
        beans.getBean(Heads.class).changed(feed);
    }

    private Feed feed() {
        return beans.getBean(FeedCatalog.class)
                .byType(type)
                .orElseThrow(() -> new IllegalStateException(
                        type.getName() + " is @Syncable, but JPA does not know it as an entity"));
    }

    private static List<String> checked(Feed feed, List<String> values) {
        if (values.size() != feed.partitioning().variables().size()) {
            throw new IllegalArgumentException(
                    "The feed " + feed.path() + " needs partition(…) with a value for each of "
                            + feed.partitioning().variables() + ", but has " + values.size());
        }
        return values;
    }
}
