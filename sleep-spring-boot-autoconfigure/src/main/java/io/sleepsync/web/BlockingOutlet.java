package io.sleepsync.web;

import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.http.HttpServletRequest;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;

/** Serves a request on its own thread, where it cannot be asynchronous: under MockMvc, or behind such a filter. */
final class BlockingOutlet implements Outlet, Executor {

    private final HttpServletRequest request;
    private final ServletOutputStream stream;
    private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();
    private volatile boolean complete;

    BlockingOutlet(HttpServletRequest request, ServletOutputStream stream) {
        this.request = request;
        this.stream = stream;
    }

    static boolean isNeededFor(HttpServletRequest request) {
        return !request.isAsyncSupported()
                || request.getAttribute("org.springframework.test.web.servlet.MockMvc.MVC_RESULT_ATTRIBUTE") != null;
    }

    void runToEnd(Exchange exchange) {
        try {
            exchange.signal();
            while (!complete) {
                tasks.take().run();
            }
        } catch (InterruptedException e) {
            exchange.release();
            breakOff();
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void execute(Runnable task) {
        tasks.add(task);
    }

    @Override
    public boolean isReady() {
        return true;
    }

    @Override
    public ServletOutputStream stream() {
        return stream;
    }

    @Override
    public void complete() {
        complete = true;
        tasks.add(() -> {});
    }

    @Override
    public void breakOff() {
        BrokenTransfers.mark(request);
        complete();
    }
}
