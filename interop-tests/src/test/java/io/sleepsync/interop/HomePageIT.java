package io.sleepsync.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The sample app's page in Chromium. Leaves a screenshot in {@code target/sample-app.png}. */
class HomePageIT {

    private static final String MARKUP = "<img src=x onerror=alert(1)>";

    @Test
    void theTableFollowsTheFeedAndCatchesUp() throws IOException {
        try (SampleJar app = SampleJar.start();
                Node browser = new Node("browser.js")) {
            browser.call("open", app.url("/"));
            awaitNames(browser, "Rex", "Luna", "Biscuit");

            browser.call("submit", Map.of("name", MARKUP, "breed", "Whippet", "age", "4"));
            awaitNames(browser, "Rex", "Luna", "Biscuit", MARKUP);
            assertThat(texts(browser, "#rows li").get(0)).contains("\"seq\":", "Whippet");
            assertThat(texts(browser, "img")).isEmpty();

            browser.call("click", "tr:has-text('Rex') .edit");
            browser.call("submit", Map.of("name", "Rocket"));
            awaitNames(browser, "Rocket", "Luna", "Biscuit", MARKUP);
            assertThat(app.get("/dogs/1").at("/owner/name").asString()).isEqualTo("Hill Farm");

            browser.call("click", "#offline");
            app.add("Pepper");
            app.rename("4", "Mochi");
            browser.call("click", "tr:has-text('Luna') .delete");
            await().atMost(Duration.ofSeconds(30)).until(() -> !app.names().containsValue("Luna"));
            assertThat(texts(browser, "#status")).containsExactly("offline");
            awaitNames(browser, "Rocket", "Luna", "Biscuit", MARKUP);

            browser.call("click", "#offline");
            awaitNames(browser, "Rocket", "Biscuit", "Mochi", "Pepper");
            assertThat(texts(browser, "#rows li")).as("no row came twice").hasSize(8);
            browser.call(
                    "screenshot",
                    Path.of("target/sample-app.png").toAbsolutePath().toString());

            JsonNode traffic = browser.call("traffic");
            assertThat(traffic.get("errors")).isEmpty();
            assertThat(traffic.get("reads"))
                    .map(JsonNode::asString)
                    .containsOnly("/", "/style.css", "/app.js", "/dogs/_changes");
        }
    }

    private static void awaitNames(Node browser, String... names) {
        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() ->
                        assertThat(texts(browser, "#dogs td:nth-child(2)")).containsExactly(names));
    }

    private static List<String> texts(Node browser, String selector) {
        return browser.call("texts", selector)
                .valueStream()
                .map(JsonNode::asString)
                .toList();
    }
}
