package com.example.dogs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.http.HttpMethod.DELETE;
import static org.springframework.http.HttpMethod.GET;
import static org.springframework.http.HttpMethod.POST;
import static org.springframework.http.HttpMethod.PUT;

import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.web.client.RestClient;
import tools.jackson.databind.JsonNode;

@SpringBootTest(
        webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
        properties = {"logging.level.root=warn", "spring.main.banner-mode=off"})
class SampleApplicationTest {

    @LocalServerPort
    private int port;

    @Test
    void theSeedRowsAreInTheFeeds() {
        assertThat(get("/dogs/_changes?include_docs=true").findValuesAsString("name"))
                .contains("Rex", "Luna", "Biscuit");
        assertThat(get("/owners/_changes?include_docs=true").findValuesAsString("name"))
                .contains("Hill Farm", "City Shelter");
    }

    @Test
    void everyWriteOfADogShowsInTheFeed() {
        String news = "/dogs/_changes?include_docs=true&since="
                + get("/dogs/_changes").get("last_seq").asLong();

        JsonNode created = send(POST, "/dogs", "{\"name\":\"Fido\",\"breed\":\"Pug\",\"age\":2}", 201);
        String dog = "/dogs/" + created.get("id").asLong();
        assertThat(get(dog)).isEqualTo(created);
        assertThat(get(news).at("/results/0/doc/breed").asString()).isEqualTo("Pug");

        send(PUT, dog, "{\"name\":\"Fido\",\"breed\":\"Pug\",\"age\":3,\"ownerId\":1}", 200);
        assertThat(get(news).at("/results/0/doc/age").asInt()).isEqualTo(3);
        assertThat(get(news).at("/results/0/doc/owner").asInt()).isEqualTo(1);

        send(DELETE, dog, "", 204);
        send(GET, dog, "", 404);
        assertThat(get(news).get("results"))
                .singleElement()
                .matches(row -> row.get("deleted").asBoolean());
    }

    @Test
    void badWritesAreRefused() {
        send(POST, "/dogs", "{\"name\":\" \"}", 400);
        send(POST, "/dogs", "{\"name\":\"Fido\",\"ownerId\":99}", 400);
        send(PUT, "/dogs/99", "{\"name\":\"Fido\"}", 404);
        send(DELETE, "/owners/1", "", 409);
    }

    private JsonNode get(String path) {
        return send(GET, path, "", 200);
    }

    private JsonNode send(HttpMethod method, String path, String body, int expectedStatus) {
        return RestClient.create("http://127.0.0.1:" + port)
                .method(method)
                .uri(path)
                .contentType(MediaType.APPLICATION_JSON)
                .body(body)
                .exchange((request, response) -> {
                    assertThat(response.getStatusCode().value()).isEqualTo(expectedStatus);
                    return response.bodyTo(JsonNode.class);
                });
    }
}
