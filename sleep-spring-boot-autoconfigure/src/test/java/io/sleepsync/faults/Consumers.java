package io.sleepsync.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sleepsync.testing.TestApp;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;

/** Everybody who follows the app: paging clients, a stream, a subscriber and a replica. */
final class Consumers implements AutoCloseable {

    final Ledger ledger = new Ledger();
    final Receiver receiver;

    private final List<Copy> copies = new ArrayList<>();
    private final List<Reader> readers = new ArrayList<>();
    private TestApp replica;

    Consumers() throws IOException {
        receiver = new Receiver(copy("subscriber", "/dogs"));
    }

    void replicate(String app, TestApp.Builder second) {
        replica = second.with(Model.CopiedDog.class)
                .withoutWeb()
                .properties("sleep.replications.dogs.source=" + app + "/dogs", "sleep.replications.dogs.target=Dog")
                .start();
    }

    void readDogs(String app) {
        readers.add(new Reader(copy("paging client", "/dogs"), app, Reader.PAGING));
        readers.add(new Reader(copy("stream", "/dogs"), app, Reader.STREAMING));
    }

    void readCats(String app) {
        readers.add(new Reader(copy("client of the new feed", "/cats"), app, Reader.PAGING));
    }

    /** Nothing may write meanwhile. Returns the number of dogs. */
    int awaitEqualTo(JdbcTemplate database) {
        Map<String, Map<String, String>> dogs = Copy.of(database, "dog");
        await().atMost(Duration.ofMinutes(3))
                .pollInterval(Duration.ofMillis(500))
                .failFast(ledger::assertClean)
                .untilAsserted(() -> {
                    List<String> differences = new ArrayList<>();
                    for (Copy copy : copies) {
                        differences.addAll(compare(
                                copy.name, copy.rows(), copy.feed.equals("/dogs") ? dogs : Copy.of(database, "cat")));
                    }
                    differences.addAll(
                            compare("replica", Copy.of(replica.database().outside(), "dog"), dogs));
                    assertThat(differences).isEmpty();
                });
        ledger.assertClean();
        return dogs.size();
    }

    private static List<String> compare(
            String consumer, Map<String, Map<String, String>> held, Map<String, Map<String, String>> table) {
        List<String> ids = Stream.concat(held.keySet().stream(), table.keySet().stream())
                .distinct()
                .filter(id -> !Objects.equals(held.get(id), table.get(id)))
                .toList();
        return ids.stream()
                .limit(1)
                .map(id -> "%s differs in %d rows, such as %s: %s, but the table has %s"
                        .formatted(consumer, ids.size(), id, held.get(id), table.get(id)))
                .toList();
    }

    private Copy copy(String name, String feed) {
        Copy copy = new Copy(name, feed, ledger);
        copies.add(copy);
        return copy;
    }

    @Override
    public void close() {
        readers.forEach(Reader::close);
        receiver.close();
        if (replica != null) {
            replica.close();
        }
    }
}
