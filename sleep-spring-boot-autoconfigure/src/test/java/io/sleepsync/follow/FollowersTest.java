package io.sleepsync.follow;

import static io.sleepsync.follow.Patience.eventually;
import static io.sleepsync.follow.Patience.steadily;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.sleepsync.CursorGoneException;
import io.sleepsync.follow.FollowerStatus.State;
import io.sleepsync.store.Cursor;
import io.sleepsync.store.Database;
import io.sleepsync.store.Sql;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.OnBothDatabases;
import io.sleepsync.wire.Remote;
import io.sleepsync.wire.RemoteFeed;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.ServiceConfigurationError;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;

/** The loop alone: each {@link Followers} stands for an instance of an app. */
class FollowersTest {

    private static final Pace AT_ONCE = new Pace(1, Duration.ofHours(1), 100, 0);

    private final FakeFeed feed = new FakeFeed();
    private final List<Followers> instances = new ArrayList<>();
    private final List<List<String>> batches = new CopyOnWriteArrayList<>();
    private final Target<Document> recorder = (batch, delivery) ->
            batches.add(batch.items().stream().map(Document::id).toList());
    private JdbcTemplate jdbc;
    private Database database;

    @AfterEach
    void stop() {
        instances.forEach(Followers::stop);
        feed.close();
    }

    @Test
    void fortyNineChangesWaitAndTheFiftiethStartsOneRun() {
        open(Db.H2);
        instance().add(follower("f", new Pace(50, Duration.ofHours(1), 100, 0), recorder));
        IntStream.rangeClosed(1, 49).forEach(id -> feed.put(id, "{}"));
        eventually(() -> assertThat(feed.requests)
                .anyMatch(request -> request.getRequestURI().getQuery().startsWith("since=49&")));
        steadily(() -> assertThat(batches).isEmpty());

        feed.put(50, "{}");

        eventually(() -> assertThat(batches).hasSize(1));
        steadily(() -> assertThat(batches)
                .singleElement()
                .satisfies(ids -> assertThat(ids).hasSize(50)));
    }

    @Test
    void fewerChangesGoAfterTheIntervalAndNoneCauseNoRun() {
        open(Db.H2);
        instance().add(follower("f", new Pace(50, Duration.ofMillis(100), 100, 0), recorder));
        steadily(() -> assertThat(batches).isEmpty());

        feed.put(1, "{}");

        eventually(() -> assertThat(batches).containsExactly(List.of("1")));
        steadily(() -> assertThat(batches).hasSize(1));
    }

    @OnBothDatabases
    void pausesAfterFailuresAndObeysCommandsFromAnotherInstance(Db db) {
        open(db);
        feed.put("bad", "{}");
        Target<Document> choosy = (batch, delivery) -> {
            recorder.accept(batch, delivery);
            if (batch.items().get(0).id().equals("bad")) {
                feed.put("good", "{}");
                throw new IllegalStateException("no\nthanks");
            }
        };
        Pace pace = new Pace(1, Duration.ofHours(1), 100, 2);
        instance().add(follower("f", pace, choosy));
        Followers other = new Followers(database);
        other.add(follower("f", pace, choosy));

        eventually(() -> assertThat(other.statuses())
                .extracting(FollowerStatus::state, FollowerStatus::checkpoint, FollowerStatus::lastError)
                .containsExactly(tuple(State.PAUSED, "0", "no thanks")));
        assertThat(batches).containsExactly(List.of("bad"), List.of("bad"));

        other.skip("f");
        eventually(
                () -> assertThat(other.status("f").orElseThrow().checkpoint()).isEqualTo(feed.head()));
        assertThatIllegalStateException().isThrownBy(() -> other.skip("f"));

        other.replay("f", "1");
        eventually(
                () -> assertThat(batches.subList(2, batches.size())).containsExactly(List.of("good"), List.of("good")));
    }

    @OnBothDatabases
    void aFrozenOwnerDelaysNoOtherFollowerAndCannotCommitAfterATakeover(Db db) throws Exception {
        open(db);
        jdbc.execute("create table copied (by_whom varchar(9))");
        feed.put(1, "{}");
        CountDownLatch entered = new CountDownLatch(1);
        CountDownLatch thaw = new CountDownLatch(1);
        CountDownLatch left = new CountDownLatch(1);
        Followers first = instance();
        first.add(follower("f", AT_ONCE, (batch, delivery) -> {
            entered.countDown();
            thaw.await();
            try {
                copy("first", delivery);
            } finally {
                left.countDown();
            }
        }));
        entered.await();
        first.add(follower("healthy", AT_ONCE, recorder));
        eventually(() -> assertThat(batches).hasSize(1));
        Followers second = instance();
        second.add(follower("f", AT_ONCE, (batch, delivery) -> copy("second", delivery)));
        steadily(() -> assertThat(copied()).isEmpty());

        jdbc.update(
                "update sleep_follower set lease_owner = 'frozen', lease_until = current_timestamp where name = 'f'");
        eventually(() -> assertThat(copied()).containsExactly("second"));
        thaw.countDown();
        left.await();

        assertThat(copied()).containsExactly("second");
    }

    @Test
    void aStoppingInstanceHandsOverAndARemovedFollowerEndsEverywhere() {
        open(Db.H2);
        Followers first = instance();
        first.add(follower("f", AT_ONCE, recorder));
        feed.put(1, "{}");
        eventually(
                () -> assertThat(first.status("f").orElseThrow().checkpoint()).isEqualTo("1"));
        Followers second = instance();
        second.add(follower("f", AT_ONCE, recorder));

        first.stop();
        feed.put(2, "{}");
        eventually(() -> assertThat(batches).containsExactly(List.of("1"), List.of("2")));

        first.remove("f");
        eventually(() -> assertThatThrownBy(() -> second.pause("f")).isInstanceOf(NoSuchElementException.class));
    }

    @Test
    void waitsAsLongAsThePeerAsksUnlessResumed() {
        open(Db.H2);
        feed.put(1, "{}");
        feed.faults.add(FakeFeed.answer(429, "slow down", "Retry-After", "600"));
        Followers followers = instance();
        followers.add(follower("f", AT_ONCE, recorder));
        eventually(() -> assertThat(followers.status("f").orElseThrow().state()).isEqualTo(State.RETRYING));
        steadily(() -> assertThat(batches).isEmpty());
        steadily(() -> assertThat(batches).isEmpty());

        followers.resume("f");

        eventually(() -> assertThat(batches).hasSize(1));
    }

    @Test
    void whateverTheTargetThrowsIsAFailureLikeAnyOther() {
        open(Db.H2);
        feed.put(1, "{}");
        Followers followers = instance();

        followers.add(follower("error", AT_ONCE, (batch, delivery) -> {
            throw new ServiceConfigurationError("no provider");
        }));
        followers.add(follower("gone", AT_ONCE, (batch, delivery) -> {
            throw new CursorGoneException("of another feed");
        }));

        eventually(() -> assertThat(followers.statuses())
                .extracting(FollowerStatus::lastError)
                .containsExactly("no provider", "of another feed"));
    }

    /** A subscriber's checkpoint lets journal entries go, which the replay would then miss. */
    @OnBothDatabases
    void noCheckpointIsStoredWhileAReplayFindsItsCursor(Db db) throws Exception {
        open(db);
        CountDownLatch delivering = new CountDownLatch(1);
        CountDownLatch seeking = new CountDownLatch(1);
        List<String> passed = new CopyOnWriteArrayList<>();
        Source<String> oneItem = new Source<>() {
            @Override
            public Batch<String> read(Cursor after, int limit, Duration wait, Halt halt) throws InterruptedException {
                if (after.seq().equals("2")) {
                    halt.sleep(wait);
                    return new Batch<>(List.of(), after, 0, false);
                }
                return new Batch<>(List.of("item"), Cursor.at(after.number() + 1), 0, false);
            }

            @Override
            public void passed(Sql sql, Cursor checkpoint) {
                passed.add(checkpoint.seq());
            }

            @Override
            public Cursor seek(Sql sql, String seq) {
                seeking.countDown();
                steadily(() -> assertThat(passed).isEmpty());
                return Source.super.seek(sql, seq);
            }
        };
        Followers followers = instance();
        followers.add(
                new Follower<>("f", Follower.Kind.SUBSCRIBER, "", Cursor.START, AT_ONCE, oneItem, (batch, delivery) -> {
                    delivering.countDown();
                    seeking.await();
                }));
        delivering.await();

        followers.replay("f", "1");

        eventually(() -> assertThat(passed).containsExactly("2"));
    }

    @Test
    void aFollowerOfAnotherKindCannotTakeAName() {
        open(Db.H2);
        Followers followers = new Followers(database);
        Follower<Document> dogs = follower("dogs", AT_ONCE, recorder);
        followers.add(dogs);

        assertThatThrownBy(() -> followers.add(new Follower<>(
                        "dogs", Follower.Kind.ON_CHANGE, "Dog", Cursor.START, AT_ONCE, dogs.source(), recorder)))
                .hasMessageContaining("Two followers are named dogs");
        assertThat(followers.statuses()).extracting(FollowerStatus::route).containsExactly("test");
    }

    private void copy(String by, Delivery delivery) {
        database.write(sql -> {
            sql.execute("insert into copied values (?)", by);
            delivery.checkpoint(sql);
        });
    }

    private List<String> copied() {
        return jdbc.queryForList("select by_whom from copied", String.class);
    }

    private void open(Db db) {
        jdbc = db.create().outside();
        database = Database.open(jdbc.getDataSource(), null, true);
    }

    private Followers instance() {
        Followers followers = new Followers(database);
        instances.add(followers);
        followers.start();
        return followers;
    }

    private Follower<Document> follower(String name, Pace pace, Target<Document> target) {
        RemoteFeed remote = new RemoteFeed(new Remote(feed.url(), Map.of()), Duration.ofSeconds(30));
        return new Follower<>(
                name, Follower.Kind.REPLICATION, "test", Cursor.START, pace, RemoteSource.ofDocuments(remote), target);
    }
}
