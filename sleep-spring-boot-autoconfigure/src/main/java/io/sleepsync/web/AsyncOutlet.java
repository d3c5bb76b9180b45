package io.sleepsync.web;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import java.io.IOException;

/**
 * Writes without blocking, on the servlet API alone. To Spring MVC the request is over when the handler returns, so an
 * open-in-view entity manager is closed then, and no filter or advice sees the request a second time.
 */
final class AsyncOutlet implements Outlet, WriteListener, AsyncListener {

    private final AsyncContext async;
    private final ServletOutputStream stream;
    private final Exchange exchange;

    /** False until the container first calls back, which is after the app's filters have set their headers. */
    private volatile boolean writable;

    AsyncOutlet(AsyncContext async, Exchange exchange) throws IOException {
        this.async = async;
        this.stream = async.getResponse().getOutputStream();
        this.exchange = exchange;
    }

    void listen() {
        async.setTimeout(0);
        async.addListener(this);
        stream.setWriteListener(this);
    }

    /** Leaves the stream alone while the container drains it. */
    @Override
    public boolean isReady() {
        if (!writable) {
            return false;
        }
        writable = false;
        boolean ready = stream.isReady();
        if (ready) {
            writable = true;
        }
        return ready;
    }

    @Override
    public ServletOutputStream stream() {
        return stream;
    }

    @Override
    public void complete() {
        try {
            async.complete();
        } catch (IllegalStateException e) {
            // The container has ended the request itself, after an error on its connection.
        }
    }

    @Override
    public void breakOff() {
        try {
            BrokenTransfers.mark(async.getRequest());
            async.dispatch();
        } catch (IllegalStateException e) {
            // As above.
        }
    }

    @Override
    public void onWritePossible() {
        writable = true;
        exchange.signal();
    }

    @Override
    public void onError(Throwable failure) {
        abandon();
    }

    @Override
    public void onError(AsyncEvent event) {
        abandon();
    }

    @Override
    public void onTimeout(AsyncEvent event) {
        abandon();
    }

    @Override
    public void onComplete(AsyncEvent event) {
        exchange.release();
    }

    @Override
    public void onStartAsync(AsyncEvent event) {}

    /** Completes on the container's own thread, or it would go on to the app's error page. */
    private void abandon() {
        exchange.release();
        complete();
    }
}
