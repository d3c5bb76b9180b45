package io.sleepsync.web;

import io.sleepsync.testing.TestApp;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A client of a live feed on a bare socket, so that a test decides when it reads and when it hangs up. */
final class Listener implements AutoCloseable {

    private final Socket socket = new Socket();
    private final BufferedReader lines;

    /** HTTP/1.0 keeps the body free of chunk headers, and ends it by closing. */
    Listener(TestApp app, String path, String... headerLines) throws IOException {
        socket.setReceiveBufferSize(16 << 10);
        socket.setSoTimeout(30_000);
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), app.port()));
        String headers = Stream.of(headerLines).map(line -> line + "\r\n").collect(Collectors.joining());
        socket.getOutputStream()
                .write(("GET " + path + " HTTP/1.0\r\n" + headers + "\r\n").getBytes(StandardCharsets.UTF_8));
        lines = new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8));
    }

    /** The status line and the headers. */
    String head() {
        return lines.lines().takeWhile(line -> !line.isEmpty()).collect(Collectors.joining("\n"));
    }

    String line() throws IOException {
        return lines.readLine();
    }

    /** The next line that is no heartbeat. */
    JsonNode row() {
        return Kennel.parse(
                lines.lines().filter(line -> !line.isEmpty()).findFirst().orElseThrow());
    }

    /** Everything until the server ends the answer. */
    String rest() {
        return lines.lines().collect(Collectors.joining("\n"));
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
