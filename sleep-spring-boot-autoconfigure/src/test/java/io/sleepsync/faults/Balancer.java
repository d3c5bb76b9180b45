package io.sleepsync.faults;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Hands each connection to the next instance that is serving, and can cut them all in the middle of an answer. */
final class Balancer implements AutoCloseable {

    private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final Set<Socket> clients = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    Balancer(List<Instance> instances) throws IOException {
        threads.submit(() -> {
            for (int turn = 0; ; turn++) {
                Socket client = server.accept();
                Instance next = instances.get(turn % 2);
                int port = next.isServing() ? next.port : instances.get((turn + 1) % 2).port;
                threads.submit(() -> connect(client, port));
            }
        });
    }

    String url() {
        return "http://127.0.0.1:" + server.getLocalPort();
    }

    private long connect(Socket client, int port) throws IOException {
        clients.add(client);
        try (client;
                Socket instance = new Socket(InetAddress.getLoopbackAddress(), port)) {
            threads.submit(() -> copy(client, instance));
            return copy(instance, client);
        } finally {
            clients.remove(client);
        }
    }

    private static long copy(Socket from, Socket to) throws IOException {
        try (to) {
            to.setTcpNoDelay(true);
            return from.getInputStream().transferTo(to.getOutputStream());
        }
    }

    void dropConnections() throws IOException {
        for (Socket client : clients) {
            client.close();
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
        dropConnections();
        threads.shutdown();
    }
}
