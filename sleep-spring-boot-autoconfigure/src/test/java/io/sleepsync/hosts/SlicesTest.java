package io.sleepsync.hosts;

import static io.sleepsync.hosts.Checks.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.when;

import io.sleepsync.ChangeFeed;
import io.sleepsync.ChangePage;
import io.sleepsync.autoconfigure.SleepAutoConfiguration;
import jakarta.persistence.EntityManager;
import java.util.List;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;
import org.springframework.boot.webmvc.test.autoconfigure.AutoConfigureMockMvc;
import org.springframework.boot.webmvc.test.autoconfigure.WebMvcTest;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.context.transaction.TestTransaction;
import org.springframework.test.web.servlet.assertj.MockMvcTester;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** An app's own slice tests go on working. */
@DirtiesContext
@TestPropertySource(properties = {"spring.flyway.enabled=false", "spring.liquibase.enabled=false"})
class SlicesTest {

    static {
        // Keeps logback-test.xml in place, as TestApp does.
        System.setProperty("org.springframework.boot.logging.LoggingSystem", "none");
    }

    @Nested
    @DataJpaTest(showSql = false)
    @ContextConfiguration(classes = Dogs.class)
    class DataJpa {
        @Test
        void hasNothingOfOurs(@Autowired EntityManager entities, ApplicationContext context) {
            entities.persist(new Dog(1, "Rex"));
            assertThat(entities.createQuery("select name from Dog", String.class)
                            .getResultList())
                    .containsExactly("Rex");
            assertThat(context.getBeanNamesForType(ChangeFeed.class)).isEmpty();
        }
    }

    @Nested
    @DataJpaTest(showSql = false)
    @ImportAutoConfiguration(SleepAutoConfiguration.class)
    @ContextConfiguration(classes = Dogs.class)
    class DataJpaWithFeeds {
        @Test
        void showsWhatTheTestCommits(@Autowired EntityManager entities, @Autowired ChangeFeed<Dog> dogs) {
            entities.persist(new Dog(1, "Rex"));
            entities.flush();
            assertThat(dogs.read("0", 10).changes()).isEmpty();

            TestTransaction.flagForCommit();
            TestTransaction.end();
            eventually(() -> assertThat(dogs.read("0", 10).changes())
                    .extracting(change -> change.doc().name)
                    .containsExactly("Rex"));
        }
    }

    @Nested
    @WebMvcTest
    @AutoConfigureMockMvc(addFilters = false)
    @ContextConfiguration(classes = Backlog.class)
    class WebMvc {
        @MockitoBean
        ChangeFeed<Dog> dogs;

        @Test
        void hasNoFeedRoutesAndCanMockAFeed(@Autowired MockMvcTester mvc) {
            when(dogs.read("0", 0)).thenReturn(new ChangePage<>(List.of(), "0", 7, false));
            assertThat(mvc.get().uri("/dogs/pending")).hasBodyTextEqualTo("7");
            assertThat(mvc.get().uri("/dogs/_changes")).hasStatus(404);
        }
    }

    @AutoConfigurationPackage
    static class Dogs {
        @Bean
        PersistenceManagedTypes entities() {
            return PersistenceManagedTypes.of(Dog.class.getName());
        }
    }

    @RestController
    record Backlog(ChangeFeed<Dog> dogs) {
        @GetMapping("/dogs/pending")
        long pending() {
            return dogs.read("0", 0).pending();
        }
    }
}
