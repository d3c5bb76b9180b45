package io.sleepsync.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

class CouchDocumentsTest {

    private static final JsonMapper JSON = JsonMapper.shared();
    private static final List<String> PIECES =
            List.of("_", "~", "a", "\"", "\\", ",", "{", "}", "[", "]", ":", "🐕", "\n");

    @Test
    void escapesOnlyWhatCouchDbReserves() {
        assertThat(Stream.of("7", "", "_x", "~", "a_~").map(CouchDocuments::escape))
                .containsExactly("7", "~", "~_x", "~~", "a_~");
        assertThat(CouchDocuments.unescape("~x")).isEqualTo("~x");
    }

    @Test
    void keepsEveryFieldButTheReservedOnes() {
        Random random = new Random(1);
        for (int i = 0; i < 2000; i++) {
            String id = text(random);
            ObjectNode body = object(random, 3);
            JsonBytes out = new JsonBytes();
            CouchDocuments.write(out, 5, id, 2, false, JSON.writeValueAsBytes(body), CouchDocuments.NO_ANCESTRY);

            body.remove(body.propertyNames().stream()
                    .filter(name -> name.startsWith("_"))
                    .toList());
            body.put("_id", CouchDocuments.escape(id)).put("_rev", Revisions.rev(5, id, 2));
            assertThat(JSON.readTree(out.toByteArray())).isEqualTo(body);
            assertThat(CouchDocuments.unescape(CouchDocuments.escape(id))).isEqualTo(id);
        }
    }

    @Test
    void ancestryReachesBackAsFarAsAsked() {
        JsonBytes out = new JsonBytes();
        CouchDocuments.write(out, 5, "7", 12_000, true, null, Revisions.DEFAULT_DEPTH);

        JsonNode ids = JSON.readTree(out.toByteArray()).at("/_revisions/ids");
        assertThat(ids.valueStream().distinct().count()).isEqualTo(10_001);
        assertThat("2000-" + ids.get(10_000).asString()).isEqualTo(Revisions.rev(5, "7", 2000));
    }

    @Test
    void recognisesOnlyItsOwnRevisions() {
        String rev = Revisions.rev(5, "7", 3);

        assertThat(rev)
                .as("replicas keep these hashes, so they must never change")
                .isEqualTo("3-1de3677229a0f252ae3c86b97ab465ac");
        assertThat(Revisions.generationOf(5, "7", rev)).isEqualTo(3);
        assertThat(Revisions.generationOf(6, "7", rev)).isZero();
        assertThat(Revisions.generationOf(5, "8", rev)).isZero();
        assertThat(List.of("", "-", "3", "3-", "0" + rev, "-" + rev, "9".repeat(30) + "-a"))
                .allMatch(other -> Revisions.generationOf(5, "7", other) == 0);
    }

    private static ObjectNode object(Random random, int depth) {
        ObjectNode object = JSON.createObjectNode();
        for (int i = random.nextInt(4); i > 0; i--) {
            switch (random.nextInt(depth == 0 ? 2 : 4)) {
                case 0 -> object.put(text(random), text(random));
                case 1 -> object.put(text(random), random.nextInt());
                case 2 -> object.set(text(random), object(random, depth - 1));
                default -> object.putArray(text(random)).add(text(random)).add(object(random, depth - 1));
            }
        }
        return object;
    }

    private static String text(Random random) {
        return random.ints(random.nextInt(4), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(Collectors.joining());
    }
}
