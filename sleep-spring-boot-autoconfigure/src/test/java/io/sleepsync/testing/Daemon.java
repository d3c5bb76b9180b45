package io.sleepsync.testing;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.awaitility.core.ConditionTimeoutException;

/** A server in a process of its own, on a loopback port. It ends with the tests at the latest. */
public final class Daemon implements AutoCloseable {

    private final Process process;
    private final Path log;

    private Daemon(Process process, Path log) {
        this.process = process;
        this.log = log;
    }

    /** Returns once the port takes connections. The command runs in the given directory, and logs there. */
    public static Daemon start(ProcessBuilder command, Path directory, int port) throws IOException {
        Path log = directory.resolve("output.log");
        command.directory(directory.toFile()).redirectErrorStream(true).redirectOutput(log.toFile());
        Daemon daemon = new Daemon(command.start(), log);
        Runtime.getRuntime().addShutdownHook(new Thread(daemon::close));
        try {
            await().atMost(Duration.ofMinutes(3)).until(() -> !daemon.process.isAlive() || listens(port));
        } catch (ConditionTimeoutException e) {
            daemon.close();
        }
        if (!daemon.process.isAlive()) {
            throw new IllegalStateException(command.command() + " did not start:\n" + daemon.log());
        }
        return daemon;
    }

    public static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    /** A new directory under {@code target}, where logs can be read after a failure. */
    public static Path directory(String name) throws IOException {
        return Files.createTempDirectory(Path.of("target").toAbsolutePath(), name);
    }

    private static boolean listens(int port) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
        } catch (IOException e) {
            return false;
        }
    }

    public String log() {
        try {
            return Files.readString(log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Sends a signal that Java has no method for, such as STOP. */
    public void signal(String name) throws IOException, InterruptedException {
        signal(process.pid(), name);
    }

    /** Only for a process that the test started. */
    public static void signal(long pid, String name) throws IOException, InterruptedException {
        if (new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid).start().waitFor() != 0) {
            throw new IllegalStateException("Process " + pid + " could not be sent SIG" + name);
        }
    }

    /** Sends SIGTERM, and waits for the process to end by itself. */
    public void shutDown() {
        process.destroy();
        await().atMost(Duration.ofMinutes(1)).until(() -> !process.isAlive());
    }

    /** Kills the process and its children. */
    @Override
    public void close() {
        List<ProcessHandle> children = process.descendants().toList();
        process.destroyForcibly().onExit().join();
        children.forEach(ProcessHandle::destroyForcibly);
    }
}
