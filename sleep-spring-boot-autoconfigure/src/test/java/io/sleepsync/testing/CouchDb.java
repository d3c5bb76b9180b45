package io.sleepsync.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A real CouchDB on a loopback port, started on first use and stopped with the JVM. {@code COUCHDB_HOME} names the
 * prefix that conda-forge's package was installed in.
 */
public final class CouchDb {

    private static final String SETTINGS = """
            [couchdb]
            single_node = true
            database_dir = %1$s/data
            view_index_dir = %1$s/data
            [cluster]
            q = 1
            n = 1
            [chttpd]
            bind_address = 127.0.0.1
            port = %2$d
            [admins]
            admin = %3$s
            [log]
            level = warning
            [replicator]
            startup_jitter = 0
            retries_per_request = 2
            """;

    private static CouchDb shared;

    private final AtomicInteger created = new AtomicInteger();
    private final String password = UUID.randomUUID().toString();
    private final int port;

    private CouchDb(Path home) throws IOException {
        port = Daemon.freePort();
        Path directory = Daemon.directory("couchdb");
        Path settings =
                Files.writeString(directory.resolve("local.ini"), SETTINGS.formatted(directory, port, password));
        // Without a node name Erlang opens no distribution port; without busy waiting it leaves the cores to the tests.
        Path arguments = Files.writeString(directory.resolve("vm.args"), "+Bd -noinput +sbwt none +sbwtdio none\n");
        ProcessBuilder command = new ProcessBuilder(home.resolve("bin/couchdb").toString());
        command.environment().put("COUCHDB_INI_FILES", home.resolve("etc/default.ini") + " " + settings);
        command.environment().put("COUCHDB_ARGS_FILE", arguments.toString());
        Daemon.start(command, directory, port);
        await().atMost(Duration.ofMinutes(1))
                .until(() -> send("GET", "/_replicator", null).statusCode() == 200);
    }

    public static synchronized CouchDb shared() {
        if (shared == null) {
            String prefix = System.getenv("COUCHDB_HOME");
            if (prefix == null) {
                throw new IllegalStateException("COUCHDB_HOME is not set. Run `micromamba create -p DIR -c conda-forge"
                        + " couchdb` and set it to DIR, or let .ci/run do both.");
            }
            try {
                shared = new CouchDb(Path.of(prefix, "lib/couchdb").toAbsolutePath());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return shared;
    }

    /** Creates an empty database, and returns its path, such as {@code /test1}. */
    public String createDatabase() {
        String path = "/test" + created.incrementAndGet();
        json("PUT", path, null);
        return path;
    }

    public String url(String path) {
        return "http://127.0.0.1:" + port + path;
    }

    public String urlWithCredentials(String path) {
        return url(path).replace("://", "://admin:" + password + "@");
    }

    /** The admin's {@code Authorization} header. */
    public String authorization() {
        return "Basic " + Base64.getEncoder().encodeToString(("admin:" + password).getBytes(UTF_8));
    }

    /** Sends a request as the admin; the body is JSON or null. */
    public HttpResponse<String> send(String method, String path, String body) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url(path)))
                .timeout(Duration.ofSeconds(90))
                .headers("Authorization", authorization(), "Content-Type", "application/json")
                .header("Accept", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(body == null ? "" : body))
                .build();
        return TestApp.HTTP
                .sendAsync(request, HttpResponse.BodyHandlers.ofString())
                .join();
    }

    /** The answer to a request that must succeed. */
    public JsonNode json(String method, String path, String body) {
        HttpResponse<String> response = send(method, path, body);
        if (response.statusCode() >= 300) {
            throw new AssertionError(
                    method + " " + path + " answered " + response.statusCode() + ": " + response.body());
        }
        return JsonMapper.shared().readTree(response.body());
    }
}
