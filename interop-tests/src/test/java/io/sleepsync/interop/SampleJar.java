package io.sleepsync.interop;

import static org.assertj.core.api.Assertions.assertThat;

import io.sleepsync.testing.Daemon;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.boot.tomcat.autoconfigure.servlet.TomcatServletWebServerAutoConfiguration;
import org.springframework.web.client.RestClient;
import tools.jackson.databind.JsonNode;

/** The sample app as users run it: the executable jar, in a process of its own. */
record SampleJar(Daemon process, int port, RestClient rest) implements AutoCloseable {

    private static SampleJar shared;

    static SampleJar start(String... arguments) throws IOException {
        return start(List.of("-Xmx256m"), arguments);
    }

    /** JVM options that have the same jar run on Jetty, whose libraries come from the tests' class path. */
    static List<String> onJetty(String heap) {
        String libraries = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(library -> library.matches(".*jetty[^/]*\\.jar"))
                .collect(Collectors.joining(","));
        return List.of(
                heap,
                "-Dloader.path=" + libraries,
                "-Dspring.autoconfigure.exclude=" + TomcatServletWebServerAutoConfiguration.class.getName());
    }

    static SampleJar start(List<String> jvmOptions, String... arguments) throws IOException {
        int port = Daemon.freePort();
        ProcessBuilder command = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:TieredStopAtLevel=1",
                "-Dserver.port=" + port,
                "-cp",
                Path.of("../sample-app/target/sample-app.jar").toAbsolutePath().toString());
        command.command().addAll(jvmOptions);
        command.command().add("org.springframework.boot.loader.launch.PropertiesLauncher");
        command.command().addAll(List.of(arguments));
        Daemon process = Daemon.start(command, Daemon.directory("sample-app"), port);
        return new SampleJar(process, port, RestClient.create("http://127.0.0.1:" + port));
    }

    /** One app for all the tests that can live with each other's dogs. */
    static synchronized SampleJar shared() throws IOException {
        if (shared == null) {
            shared = start();
        }
        return shared;
    }

    String url(String path) {
        return "http://127.0.0.1:" + port + path;
    }

    JsonNode get(String path) {
        return rest.get().uri(path).retrieve().body(JsonNode.class);
    }

    long lastSeq() {
        return get("/dogs/_changes?since=now").get("last_seq").asLong();
    }

    /** Returns the new dog's id. */
    String add(String name) {
        JsonNode dog = rest.post().uri("/dogs").body(dog(name)).retrieve().body(JsonNode.class);
        return dog.get("id").asString();
    }

    void rename(String id, String name) {
        rest.put().uri("/dogs/" + id).body(dog(name)).retrieve().toBodilessEntity();
    }

    void delete(String id) {
        rest.delete().uri("/dogs/" + id).retrieve().toBodilessEntity();
    }

    /** The table, as names by id. */
    Map<String, String> names() {
        JsonNode dogs = get("/dogs");
        assertThat(dogs).isNotEmpty();
        return dogs.valueStream()
                .collect(Collectors.toMap(
                        dog -> dog.get("id").asString(), dog -> dog.get("name").asString()));
    }

    private static Map<String, Object> dog(String name) {
        return Map.of("name", name, "breed", "Mixed", "age", 2);
    }

    @Override
    public void close() {
        process.close();
    }
}
