package io.sleepsync;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class PropertiesDocumentedTest {

    @Test
    void everyPropertyHasIdeMetadataAndIsInTheManual() throws IOException {
        List<String> manual = Files.readAllLines(Path.of("../docs/properties.md"));
        JsonNode properties = JsonMapper.shared()
                .readTree(Path.of("target/classes/META-INF/spring-configuration-metadata.json"))
                .get("properties");
        assertThat(properties.findValuesAsString("name")).contains("sleep.enabled");
        for (JsonNode property : properties) {
            String name = property.get("name").asString();
            assertThat(property.has("description")).as(name).isTrue();
            assertThat(manual).as(name).anyMatch(line -> lists(line, name));
        }
    }

    private static boolean lists(String line, String name) {
        for (int dot = name.indexOf('.'); dot > 0; dot = name.indexOf('.', dot + 1)) {
            if (line.contains("`" + name.substring(0, dot + 1) + "`")
                    && line.contains("`" + name.substring(dot + 1) + "`")) {
                return true;
            }
        }
        return line.contains("`" + name + "`") || line.contains("`" + name + ".<name>.`");
    }
}
