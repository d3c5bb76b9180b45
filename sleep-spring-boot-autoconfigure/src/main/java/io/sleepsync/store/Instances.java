package io.sleepsync.store;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** This instance's entry among the running ones. An instance counts as gone after 10 s, by the database's clock. */
public final class Instances {

    /**
     * Who is running.
     *
     * @param others the other live instances
     * @param newestFor the ids of the feeds that no later instance knows
     */
    public record Roll(Set<String> others, Set<Integer> newestFor) {}

    private final Database database;
    private final List<Feed> feeds;
    private final String name = UUID.randomUUID().toString();

    public Instances(Database database, List<Feed> feeds) {
        this.database = database;
        this.feeds = feeds;
    }

    /** Says that this instance is alive. */
    public Roll beat() {
        return database.transaction(sql -> {
            if (sql.update("update sleep_instance set seen_at = current_timestamp where instance = ?", name) == 0) {
                join(sql);
            }
            Map<Integer, String> newest = new HashMap<>();
            Set<String> others = new HashSet<>();
            for (Map.Entry<Integer, String> live : sql.list(
                    "select feed_id, instance from sleep_instance"
                            + " where seen_at > current_timestamp - interval '10' second order by id",
                    row -> Map.entry(row.getInt(1), row.getString(2)))) {
                newest.put(live.getKey(), live.getValue());
                others.add(live.getValue());
            }
            others.remove(name);
            newest.values().retainAll(Set.of(name));
            return new Roll(others, newest.keySet());
        });
    }

    public void leave() {
        database.write(sql -> sql.update("delete from sleep_instance where instance = ?", name));
    }

    private void join(Sql sql) {
        sql.update("delete from sleep_instance where seen_at < current_timestamp - interval '1' day");
        for (Feed feed : feeds) {
            sql.update(
                    "insert into sleep_instance (instance, feed_id, seen_at) values (?, ?, current_timestamp)",
                    name,
                    feed.id());
        }
    }
}
