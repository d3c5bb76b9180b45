package io.sleepsync.follow;

import static io.sleepsync.follow.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.sleepsync.testing.Db;
import io.sleepsync.testing.TestApp;

/** An app that copies a fake feed into an entity. */
final class Replicas {

    private Replicas() {}

    static TestApp copy(Db db, FakeFeed feed, Class<?> target, Class<?>... others) {
        return following(TestApp.on(db).with(others), feed, target).start();
    }

    static TestApp.Builder following(TestApp.Builder app, FakeFeed feed, Class<?> target) {
        String name = target.getSimpleName();
        return app.with(target)
                .properties(
                        "sleep.replications." + name + ".source=" + feed.url(),
                        "sleep.replications." + name + ".target=" + name);
    }

    static void awaitRows(TestApp app, String query, String... expected) {
        eventually(() -> assertThat(app.jdbc().queryForList(query, String.class))
                .as(() -> query
                        + app.bean(Followers.class).statuses()
                        + app.jdbc().queryForList("select reason from sleep_set_aside"))
                .containsExactlyInAnyOrder(expected));
    }
}
