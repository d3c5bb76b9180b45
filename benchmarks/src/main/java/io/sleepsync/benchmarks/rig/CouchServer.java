package io.sleepsync.benchmarks.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import org.springframework.util.Assert;
import org.springframework.util.FileSystemUtils;

/** A real CouchDB with its default performance settings, from the conda-forge prefix in {@code COUCHDB_HOME}. */
public final class CouchServer implements AutoCloseable {

    /** Only the admin may create a database. The server lives for one scenario, on loopback. */
    static final String ADMIN = "Basic " + Base64.getEncoder().encodeToString("admin:bench".getBytes(UTF_8));

    private static final String SETTINGS = """
            [couchdb]
            single_node = true
            default_security = everyone
            database_dir = %1$s
            view_index_dir = %1$s
            [chttpd]
            bind_address = 127.0.0.1
            port = %2$s
            [admins]
            admin = bench
            [log]
            level = warning
            [replicator]
            startup_jitter = 0
            """;

    private final Path directory;
    private final Process process;
    private final int port;

    public CouchServer(Path log) throws IOException {
        String prefix = System.getenv("COUCHDB_HOME");
        if (prefix == null) {
            throw new IllegalStateException(
                    "COUCHDB_HOME is not set. Run `micromamba create -p DIR -c conda-forge couchdb` and set it to DIR.");
        }
        Path home = Path.of(prefix, "lib/couchdb").toAbsolutePath();
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        directory = Files.createTempDirectory("couchdb");
        Path settings = Files.writeString(directory.resolve("local.ini"), SETTINGS.formatted(directory, port));
        // CouchDB's own arguments without the node name, so that Erlang opens no further port.
        Path arguments = Files.writeString(directory.resolve("vm.args"), "+SDio 16 +Bd -noinput\n");
        ProcessBuilder command = new ProcessBuilder(home.resolve("bin/couchdb").toString());
        command.environment().put("COUCHDB_INI_FILES", home.resolve("etc/default.ini") + " " + settings);
        command.environment().put("COUCHDB_ARGS_FILE", arguments.toString());
        process = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    }

    /** Returns the port, once it answers. */
    public int awaitPort() throws Exception {
        Clock.await("CouchDB to start", () -> {
            Assert.state(process.isAlive(), "CouchDB has stopped; see couchdb.log");
            try {
                Http.send("GET", "http://127.0.0.1:" + port + "/_replicator", null, "Authorization", ADMIN);
                return true;
            } catch (IOException notYet) {
                return false;
            }
        });
        return port;
    }

    @Override
    public void close() throws IOException {
        process.destroyForcibly().onExit().join();
        FileSystemUtils.deleteRecursively(directory);
    }
}
