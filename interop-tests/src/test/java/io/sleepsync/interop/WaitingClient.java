package io.sleepsync.interop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;

/** A client of a live feed on a bare socket, so that thousands need no threads. */
final class WaitingClient implements AutoCloseable {

    private final Socket socket;
    private final StringBuilder received = new StringBuilder();

    WaitingClient(int port, String mode, long since) throws IOException {
        this(port, "/dogs/_changes?feed=%s&since=%d&include_docs=true&heartbeat=3000".formatted(mode, since));
    }

    WaitingClient(int port, String path) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setSoTimeout(60_000);
        socket.getOutputStream().write(("GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n").getBytes(UTF_8));
    }

    /** The app has taken the request, and holds it open. */
    void awaitAccepted() throws IOException {
        assertThat(status()).isEqualTo(200);
    }

    int status() throws IOException {
        awaitText("\r\n\r\n");
        return Integer.parseInt(received.toString().split(" ", 3)[1]);
    }

    /** The answer ended as HTTP says, and was not just cut off. */
    void awaitCleanEnd() throws IOException {
        awaitText("\r\n0\r\n\r\n");
    }

    void awaitText(String text) throws IOException {
        long deadline = System.nanoTime() + Duration.ofSeconds(60).toNanos();
        byte[] buffer = new byte[1024];
        while (received.indexOf(text) < 0) {
            int length = socket.getInputStream().read(buffer);
            if (length < 0 || System.nanoTime() > deadline) {
                throw new AssertionError("Expected " + text + " after:\n" + received);
            }
            received.append(new String(buffer, 0, length, UTF_8));
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
