package io.sleepsync.follow;

import io.sleepsync.store.Database;
import io.sleepsync.store.FollowerRow;
import io.sleepsync.store.FollowerRow.Mode;
import io.sleepsync.store.FollowerTable;
import io.sleepsync.store.SetAside;
import io.sleepsync.store.SetupException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;

/**
 * The followers that this instance knows. Each runs on one instance at a time, on a thread of its own. Status and
 * commands go through the database, so they work on any instance; the one that runs the follower obeys within a second.
 * A command for an unknown name throws {@link NoSuchElementException}.
 */
public final class Followers implements SmartLifecycle {

    private static final int REFUSALS_SHOWN = 20;

    private final Database database;
    private final FollowerTable table;
    private final Map<String, Follower<?>> registered = new ConcurrentHashMap<>();
    private volatile @Nullable Supervisor supervisor;

    public Followers(Database database) {
        this.database = database;
        this.table = new FollowerTable(database);
    }

    /** Makes a follower known here, in place of any of its kind and name. It keeps any stored checkpoint. */
    public void add(Follower<?> follower) {
        Follower<?> namesake = registered.get(follower.name());
        if (namesake != null && namesake.kind() != follower.kind()) {
            throw new SetupException(
                    "Two followers are named " + follower.name() + ", and would share a checkpoint.",
                    "Give each replication, subscriber and @OnChange method a name of its own.");
        }
        table.register(follower.name(), follower.route(), follower.start());
        registered.put(follower.name(), follower);
        wake();
    }

    /** Ends a follower on every instance, and forgets its checkpoint. It need not be known here. */
    void remove(String name) {
        registered.remove(name);
        table.delete(name);
        wake();
    }

    /** By name. */
    public List<FollowerStatus> statuses() {
        return table.all().stream()
                .sorted(Comparator.comparing(FollowerRow::name))
                .flatMap(row -> statusOf(row).stream())
                .toList();
    }

    public Optional<FollowerStatus> status(String name) {
        return table.find(name).flatMap(this::statusOf);
    }

    public void pause(String name) {
        table.setMode(known(name).name(), Mode.PAUSED);
        wake();
    }

    /** Goes on from the checkpoint at once, also out of a back-off. */
    public void resume(String name) {
        table.setMode(known(name).name(), Mode.ACTIVE);
        wake();
    }

    /**
     * Gives up the batch that the target last failed on, and goes on after it.
     *
     * @throws IllegalStateException if it has not failed on one
     */
    public void skip(String name) {
        if (!table.skip(known(name).name())) {
            throw new IllegalStateException(name + " has not failed on a batch, so there is nothing to skip.");
        }
        wake();
    }

    /** Goes on after {@code seq}. Throws what the source throws if it cannot be read from there. */
    public void replay(String name, String seq) {
        Source<?> source = known(name).source();
        table.moveTo(name, sql -> source.seek(sql, seq.strip()));
        wake();
    }

    @Override
    public void start() {
        Supervisor started = new Supervisor(database, registered);
        supervisor = started;
        started.start();
    }

    @Override
    public void stop() {
        Supervisor stopped = supervisor;
        supervisor = null;
        if (stopped != null) {
            stopped.stop();
        }
    }

    @Override
    public boolean isRunning() {
        return supervisor != null;
    }

    private Optional<FollowerStatus> statusOf(FollowerRow row) {
        return Optional.ofNullable(registered.get(row.name())).map(follower -> {
            SetAside setAside = new SetAside(database, row.name());
            long refused = follower.kind() == Follower.Kind.REPLICATION ? setAside.count() : 0;
            return new FollowerStatus(
                    row.name(),
                    follower.kind(),
                    row.route(),
                    FollowerStatus.State.of(row),
                    row.checkpoint().seq(),
                    follower.source().lag(row.checkpoint()).orElse(row.lag()),
                    row.failures(),
                    row.lastError(),
                    refused,
                    refused == 0 ? List.of() : setAside.refusals(REFUSALS_SHOWN));
        });
    }

    private Follower<?> known(String name) {
        Follower<?> follower = registered.get(name);
        if (follower == null) {
            throw new NoSuchElementException("There is no follower named " + name + ".");
        }
        return follower;
    }

    private void wake() {
        Supervisor current = supervisor;
        if (current != null) {
            current.wake();
        }
    }
}
