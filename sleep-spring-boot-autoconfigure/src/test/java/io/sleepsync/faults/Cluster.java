package io.sleepsync.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sleepsync.testing.Db;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.springframework.jdbc.core.JdbcTemplate;

/** Two instances on one database behind a balancer, and the ways to hurt them. */
final class Cluster implements AutoCloseable {

    /** A row's xmax is the transaction that is updating it. */
    private static final String LOCK_HOLDER = "select application_name from pg_stat_activity a"
            + " join sleep_feed f on f.xmax = a.backend_xid where f.name = 'Dog' and a.wait_event = 'relation'";

    final JdbcTemplate database;
    final List<Instance> instances;
    final Balancer balancer;

    private final Postgres postgres;

    Cluster(Postgres postgres, Path logs, String[] settings) throws IOException {
        Db.Instance app = postgres.create("app");
        this.postgres = postgres;
        this.database = app.outside();
        this.instances = List.of(new Instance("a", logs, app, settings), new Instance("b", logs, app, settings));
        this.balancer = new Balancer(instances);
        database.execute(Model.SCHEMA);
    }

    void inflict(Fault fault, Random random) throws Exception {
        Instance victim = instances.get(random.nextInt(instances.size()));
        switch (fault) {
            case ROLLING_DEPLOY -> {
                database.execute(Model.UPGRADE);
                for (Instance instance : instances) {
                    instance.upgrade();
                }
            }
            case KILL_INSTANCE -> {
                victim.close();
                victim.start();
            }
            case FREEZE_LOCK_HOLDER -> freezeLockHolder();
            case RESTART_POSTGRES -> postgres.restart(false);
            case CRASH_POSTGRES -> postgres.restart(true);
            case EXHAUST_POOL ->
                await("all connections of the pool")
                        .atMost(Duration.ofMinutes(2))
                        .until(() -> victim.post("/exhaust-pool"));
            case DROP_DATABASE_CONNECTIONS ->
                database.queryForList(
                        "select pg_terminate_backend(pid) from pg_stat_activity where application_name = ?",
                        victim.name);
            case DROP_HTTP_CONNECTIONS -> balancer.dropConnections();
        }
    }

    /** The other instance must publish while this one is still frozen. */
    private void freezeLockHolder() throws SQLException, IOException, InterruptedException {
        Instance holder;
        long head;
        try (Connection connection = database.getDataSource().getConnection();
                Statement statement = connection.createStatement()) {
            // Stops the next round where it has the feed's lock and has given out numbers.
            connection.setAutoCommit(false);
            statement.execute("lock table sleep_change in share mode");
            List<String> names = await("a round that holds the lock")
                    .atMost(Duration.ofMinutes(2))
                    .until(() -> database.queryForList(LOCK_HOLDER, String.class), found -> !found.isEmpty());
            holder = instances.stream()
                    .filter(instance -> names.contains(instance.name))
                    .findFirst()
                    .orElseThrow();
            holder.freeze();
            head = head();
            assertThat(database.queryForList(LOCK_HOLDER, String.class)).containsExactly(holder.name);
        }
        await("a round of the instance that is not frozen")
                .pollInterval(Duration.ofMillis(500))
                .atMost(Duration.ofMinutes(2))
                .until(() -> head() > head);
        holder.thaw();
    }

    long head() {
        return database.queryForObject("select head from sleep_feed where name = 'Dog'", Long.class);
    }

    @Override
    public void close() throws IOException {
        instances.forEach(Instance::close);
        balancer.close();
    }
}
