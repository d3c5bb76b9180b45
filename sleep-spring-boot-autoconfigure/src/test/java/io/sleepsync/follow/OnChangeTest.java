package io.sleepsync.follow;

import static io.sleepsync.follow.Patience.eventually;
import static io.sleepsync.follow.Patience.steadily;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sleepsync.Change;
import io.sleepsync.OnChange;
import io.sleepsync.follow.Kennel.Dog;
import io.sleepsync.follow.Kennel.Owner;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.OnBothDatabases;
import io.sleepsync.testing.TestApp;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.samples.SampleIndex;
import org.springframework.transaction.annotation.Transactional;

class OnChangeTest {

    record Name(String name) {}

    @Entity(name = "Tag")
    public static class Tag {
        @Id
        public String id;

        public String name;
    }

    static class Index {
        final List<Change<Dog>> changes = new CopyOnWriteArrayList<>();
        final List<List<String>> names = new CopyOnWriteArrayList<>();
        final AtomicBoolean failOnce = new AtomicBoolean();

        @OnChange
        void index(List<Change<Dog>> batch) {
            if (failOnce.getAndSet(false)) {
                throw new IllegalStateException("The index is down");
            }
            changes.addAll(batch);
        }

        @OnChange(entity = Dog.class, batchSize = 3, interval = "${digest.interval:1h}")
        void digest(List<Change<Name>> batch) {
            names.add(batch.stream()
                    .map(change -> change.deleted() ? "gone" : change.doc().name())
                    .toList());
        }
    }

    /** Loses its term in the middle of its first call, so that the checkpoint is refused. */
    static class Counter {
        private final JdbcTemplate jdbc;
        private final AtomicBoolean first = new AtomicBoolean(true);

        Counter(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
        }

        @Transactional
        @OnChange(name = "counter")
        public void count(List<Change<Owner>> batch) {
            jdbc.update("insert into counted values (?)", batch.size());
            if (first.getAndSet(false)) {
                jdbc.update("update sleep_follower set term = term + 1 where name = 'counter'");
            }
        }
    }

    static class Mistaken {
        @OnChange
        void handle(Dog dog) {}
    }

    @OnBothDatabases
    void deliversInOrderAcrossFailuresAndRestarts(Db db) {
        Db.Instance database = db.create();
        database.outside().execute("create table counted (changes int)");
        TestApp.Builder builder = TestApp.on(database)
                .withoutWeb()
                .with(Owner.class, Dog.class, Tag.class, Index.class, Counter.class, SampleIndex.class)
                .properties("sleep.replications.tags.source=dogs/", "sleep.replications.tags.target=Tag");
        long rex;
        try (TestApp app = builder.start()) {
            Index index = app.bean(Index.class);
            index.failOnce.set(true);
            Dog dog = new Dog("Rex");
            dog.owner = app.persist(new Owner());
            rex = app.persist(dog).id;
            app.persist(new Dog("Bo"));

            eventually(() -> assertThat(index.changes)
                    .extracting(change -> change.doc().name)
                    .containsExactly("Rex", "Bo"));
            assertThat(index.changes.get(0).doc().owner.id).isEqualTo(dog.owner.id);
            steadily(() -> assertThat(index.names).isEmpty());
            app.persist(new Dog("Max"));
            eventually(() -> assertThat(index.names).containsExactly(List.of("Rex", "Bo", "Max")));
            eventually(() -> assertThat(app.bean(Followers.class).statuses()).allMatch(status -> status.lag() == 0));
            assertThat(app.jdbc().queryForList("select changes from counted", Integer.class))
                    .containsExactly(1);
            assertThat(app.bean(SampleIndex.class).changes).hasSize(1);
        }

        database.outside().update("delete from dog where id = ?", rex);

        try (TestApp app = builder.properties("digest.interval=50ms").start()) {
            Index index = app.bean(Index.class);
            eventually(() -> assertThat(index.names).containsExactly(List.of("gone")));
            eventually(() -> assertThat(index.changes).extracting(Change::id).containsExactly(Long.toString(rex)));
            eventually(() -> assertThat(app.jdbc().queryForList("select name from tag", String.class))
                    .containsExactlyInAnyOrder("Bo", "Max"));
        }
    }

    @Test
    void aWrongSignatureStopsStartUp() {
        assertThatThrownBy(() -> TestApp.on(Db.H2)
                        .withoutWeb()
                        .with(Owner.class, Dog.class, Mistaken.class)
                        .start())
                .hasMessageContaining("Mistaken.handle")
                .hasMessageContaining("List<Change<Entity>>");
    }
}
