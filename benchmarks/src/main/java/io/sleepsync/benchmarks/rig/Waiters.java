package io.sleepsync.benchmarks.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.springframework.util.Assert;

/** Clients that wait on a feed. They are bare sockets on one thread, so that a thousand cost the cores next to nothing. */
public final class Waiters implements AutoCloseable {

    private static final int OVERLAP = 64;

    private final List<SocketChannel> sockets = new ArrayList<>();
    private final ByteBuffer buffer = ByteBuffer.allocate(1 << 16);
    private final ExecutorService writer = Executors.newSingleThreadExecutor();
    private final Selector selector = Selector.open();
    private final String feed;
    private final Mode mode;
    private final int count;

    /** How clients wait; each is a value of the feed parameter. */
    public enum Mode {
        CONTINUOUS,
        LONGPOLL;

        public String parameter() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The feed is the URL of a {@code _changes}. */
    public Waiters(String feed, Mode mode, int count) throws IOException {
        this.feed = feed;
        this.mode = mode;
        this.count = count;
    }

    /** Returns the milliseconds from the start of a write until the last client has read the document's id. */
    public double millisUntilAllSee(long id, Clock.Work write) throws Exception {
        if (sockets.isEmpty() || mode == Mode.LONGPOLL) {
            ask();
        }
        Future<Long> started = writer.submit(() -> {
            long start = System.nanoTime();
            write.run();
            return start;
        });
        long seen = awaitText("\"id\":\"" + id + "\"", started);
        return (seen - started.get()) / 1e6;
    }

    /** Sends every client's request, and gives the server time to park them. */
    private void ask() throws Exception {
        String since = Http.json(feed + "?since=now").get("last_seq").asString();
        URI uri = URI.create(feed);
        byte[] request = "GET %s?feed=%s&heartbeat=30000&since=%s HTTP/1.1\r\nHost: %s\r\n\r\n"
                .formatted(uri.getPath(), mode.parameter(), since, uri.getAuthority())
                .getBytes(UTF_8);
        for (int i = 0; i < count; i++) {
            if (i == sockets.size()) {
                sockets.add(connect(uri));
            }
            sockets.get(i).write(ByteBuffer.wrap(request));
        }
        Thread.sleep(2 + count);
    }

    private SocketChannel connect(URI uri) throws Exception {
        // A burst of connections would overflow the server's backlog, and be retried only after a second.
        Thread.sleep(1);
        SocketChannel socket = SocketChannel.open(new InetSocketAddress(uri.getHost(), uri.getPort()));
        socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
        socket.configureBlocking(false).register(selector, SelectionKey.OP_READ, "");
        return socket;
    }

    private long awaitText(String text, Future<Long> write) throws Exception {
        Set<SelectionKey> served = new HashSet<>();
        long deadline = System.nanoTime() + Clock.PATIENCE.toNanos();
        while (served.size() < count) {
            if (selector.select(1000) == 0 && write.isDone()) {
                // Throws if the write has failed.
                write.get();
            }
            Assert.state(System.nanoTime() < deadline, () -> "Only " + served.size() + " clients got " + text);
            for (SelectionKey client : selector.selectedKeys()) {
                if (read(client).contains(text)) {
                    served.add(client);
                }
            }
            selector.selectedKeys().clear();
        }
        return System.nanoTime();
    }

    /** What has arrived, after the end of the read before, since the awaited text can straddle the two. */
    private String read(SelectionKey client) throws IOException {
        int length = ((SocketChannel) client.channel()).read(buffer.clear());
        Assert.state(length >= 0, "The server closed a waiting client's connection");
        String text = client.attachment() + UTF_8.decode(buffer.flip()).toString();
        client.attach(text.substring(Math.max(0, text.length() - OVERLAP)));
        return text;
    }

    @Override
    public void close() throws IOException {
        writer.shutdown();
        selector.close();
        for (SocketChannel socket : sockets) {
            socket.close();
        }
    }
}
