package io.sleepsync.wire;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SubscribersFileTest {

    private static final String CLEAN = """
            {
              "potentials": ["http://a.example/p"],
              "effectives": ["http://a.example/e"]
            }
            """;

    @Test
    void loadsTheFileAsPeopleSaveIt() {
        for (byte[] saved : List.of(
                CLEAN.getBytes(UTF_8),
                ("\uFEFF" + CLEAN.replace("\n", "\r\n")).getBytes(UTF_8),
                CLEAN.getBytes(UTF_16),
                CLEAN.replace("/e\"]", "/e \",], // the indexer").getBytes(UTF_8))) {
            assertThat(read(saved)).containsExactly("POTENTIAL http://a.example/p", "EFFECTIVE http://a.example/e");
        }
    }

    @Test
    void aListMayBeMissingOrNull() {
        assertThat(read("{\"effectives\":[\"http://a.example\"]}".getBytes(UTF_8)))
                .containsExactly("EFFECTIVE http://a.example");
        assertThat(read("{\"potentials\":null}".getBytes(UTF_8))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                | it is empty
            ["http://a.example"]              | no JSON object
            {"effective":[]}                  | unknown member "effective"
            {"effectives":"http://a.example"} | "effectives" must be a list
            {"effectives":[{}]}               | entry 1 of "effectives" must be a URL
            {"effectives":[],"effectives":[]} | Duplicate
            {"effectives":[                   | line 1, column 16
            """)
    void namesTheCause(String content, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read(content.getBytes(UTF_8)))
                .withMessageContaining(cause);
    }

    private static List<String> read(byte[] content) {
        return SubscribersFile.parse(content).stream()
                .map(entry -> entry.differences() + " " + entry.callback())
                .toList();
    }
}
