package io.sleepsync;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Parameter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.bind.DefaultValue;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Compares docs/properties.md, and the pages that it leads to, with the generated configuration metadata. */
class PropertiesDocumentedTest {

    private static final Path DOCS = Path.of("../docs");
    private static final Pattern PROPERTY = Pattern.compile("`([a-z][a-z.-]*)`");
    private static final Pattern PAGE = Pattern.compile("\\((\\w+\\.md)");
    private static final Pattern MAP_OF_SETTINGS = Pattern.compile("java.util.Map<.*,(io\\.sleepsync.*)>");

    /** Where a property is explained, and the name that it may have there. */
    private record Place(String page, String shortName) {}

    @Test
    void theManualLeadsToEveryPropertyAndItsDefault() throws Exception {
        Map<String, String> defaults = defaults();
        Map<String, Place> listed = listed();

        assertThat(listed.keySet()).contains("sleep.enabled").containsExactlyInAnyOrderElementsOf(defaults.keySet());
        for (Map.Entry<String, String> property : defaults.entrySet()) {
            if (!property.getValue().isEmpty()) {
                assertThat(cellsBeside(property.getKey(), listed.get(property.getKey())))
                        .as(property.getKey())
                        .anyMatch(cell -> cell.replace("`", "").equalsIgnoreCase(property.getValue()));
            }
        }
    }

    /** By name; empty for a property that has none. */
    private static Map<String, String> defaults() throws ClassNotFoundException {
        Map<String, String> defaults = new TreeMap<>();
        for (JsonNode property : JsonMapper.shared()
                .readTree(Path.of("target/classes/META-INF/spring-configuration-metadata.json"))
                .get("properties")) {
            String name = property.get("name").asString();
            assertThat(property.has("description")).as(name).isTrue();
            Matcher map = MAP_OF_SETTINGS.matcher(property.get("type").asString());
            if (map.matches()) {
                // The metadata does not look into a map's values.
                for (Parameter part :
                        Class.forName(map.group(1)).getDeclaredConstructors()[0].getParameters()) {
                    DefaultValue given = part.getAnnotation(DefaultValue.class);
                    defaults.put(
                            name + ".<name>." + DataObjectPropertyName.toDashedForm(part.getName()),
                            given == null ? "" : String.join(",", given.value()));
                }
            } else {
                defaults.put(name, property.path("defaultValue").asString("").replace('_', '-'));
            }
        }
        return defaults;
    }

    private static Map<String, Place> listed() throws IOException {
        Map<String, Place> listed = new TreeMap<>();
        for (List<String> row : rows("properties.md")) {
            String first = row.get(0).replace("`", "");
            if (first.endsWith(".")) {
                String page = PAGE.matcher(row.get(2))
                        .results()
                        .findFirst()
                        .orElseThrow()
                        .group(1);
                PROPERTY.matcher(row.get(1))
                        .results()
                        .forEach(name -> listed.put(first + name.group(1), new Place(page, name.group(1))));
            } else {
                listed.put(first, new Place("properties.md", first));
            }
        }
        return listed;
    }

    private static List<String> cellsBeside(String name, Place place) throws IOException {
        List<String> cells = new ArrayList<>();
        for (List<String> row : rows(place.page())) {
            if (row.get(0).equals("`" + name + "`") || row.get(0).equals("`" + place.shortName() + "`")) {
                cells.addAll(row);
            }
        }
        return cells;
    }

    /** The page's table rows that start with a name in code. */
    private static List<List<String>> rows(String page) throws IOException {
        return Files.readAllLines(DOCS.resolve(page)).stream()
                .filter(line -> line.startsWith("| `"))
                .map(line -> Arrays.stream(line.substring(1).split("\\|"))
                        .map(String::strip)
                        .toList())
                .toList();
    }
}
