package io.sleepsync.hosts;

import static io.sleepsync.hosts.Checks.awaitFeed;

import io.sleepsync.DocumentMapper;
import io.sleepsync.Syncable;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.TestApp;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.time.DayOfWeek;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;

/** An enum's hash code differs from one JVM to the next, and with it the order of a hash map or set. */
class DocumentOrderTest {

    @Entity(name = "Rota")
    @Syncable
    static class Rota {
        @Id
        long id;

        @ElementCollection
        Map<DayOfWeek, Integer> hours = new HashMap<>();
    }

    record Days(Set<DayOfWeek> open) {}

    static class Documents {
        @Bean
        DocumentMapper<Rota> rotas() {
            return rota -> new TreeMap<>(Map.of(
                    "hours", rota.hours.values().stream().toList(),
                    "inMap", new HashSet<>(rota.hours.keySet()),
                    "inRecord", new Days(Set.copyOf(rota.hours.keySet()))));
        }
    }

    @Test
    void aMapperReadsAMapInTheOrderOfItsKeysAndItsOwnSetsAreSorted() {
        try (TestApp app = TestApp.on(Db.H2).with(Rota.class, Documents.class).start()) {
            Rota rota = new Rota();
            for (DayOfWeek day : DayOfWeek.values()) {
                rota.hours.put(day, day.getValue());
            }
            app.persist(rota);
            String days = "['FRIDAY','MONDAY','SATURDAY','SUNDAY','THURSDAY','TUESDAY','WEDNESDAY']";
            awaitFeed(
                    app,
                    "/rotas",
                    "0",
                    "{'hours':[1,2,3,4,5,6,7],'inMap':" + days + ",'inRecord':{'open':" + days + "}}");
        }
    }
}
