package io.sleepsync.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import io.sleepsync.ChangeFeed;
import io.sleepsync.Syncable;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.TestApp;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityListeners;
import jakarta.persistence.Id;
import jakarta.persistence.PostPersist;
import java.util.List;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** This package has many {@code @Syncable} classes, of which each app's persistence unit takes a few. */
class FeedBeansTest {

    @Entity(name = "Bone")
    @Syncable
    @EntityListeners(Toucher.class)
    public static class Bone {
        @Id
        public long id;
    }

    /** Is built while JPA starts. */
    public record Toucher(ChangeFeed<Dog> dogs) {
        @PostPersist
        void touch(Object bone) {
            dogs.touch(1L);
        }
    }

    record AllFeeds(List<ChangeFeed<?>> feeds) {}

    @ParameterizedTest
    @ValueSource(strings = {"spring.jpa.bootstrap=async", "spring.main.lazy-initialization=true"})
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void onlyTheEntitiesOfThePersistenceUnitHaveABean(String setting) {
        try (TestApp app = TestApp.on(Db.H2)
                .with(Dog.class, Bone.class, AllFeeds.class)
                .properties(setting)
                .withoutWeb()
                .start()) {
            assertThat(app.bean(AllFeeds.class).feeds())
                    .containsExactlyInAnyOrder(app.feed(Dog.class), app.feed(Bone.class));
        }
    }
}
