package io.sleepsync.wire;

import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;

/** Collects a body up to a size and a deadline. The JDK's own time-out ends when the headers arrive. */
final class BoundedBody implements HttpResponse.BodySubscriber<BoundedBody.Bytes> {

    record Bytes(byte[] content, boolean truncated) {}

    private final CompletableFuture<Bytes> result = new CompletableFuture<>();
    private final List<ByteBuffer> parts = new ArrayList<>();
    private final int maxBytes;
    private final long deadlineNanos;
    private int size;

    BoundedBody(int maxBytes, long deadlineNanos) {
        this.maxBytes = maxBytes;
        this.deadlineNanos = deadlineNanos;
    }

    @Override
    public CompletionStage<Bytes> getBody() {
        return result;
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
        result.orTimeout(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS)
                .whenComplete((bytes, failure) -> {
                    if (failure != null || bytes.truncated()) {
                        subscription.cancel();
                    }
                });
        subscription.request(Long.MAX_VALUE);
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        if (result.isDone()) {
            return;
        }
        for (ByteBuffer buffer : buffers) {
            parts.add(buffer);
            size += buffer.remaining();
        }
        if (size > maxBytes) {
            onComplete();
        }
    }

    @Override
    public void onError(Throwable failure) {
        result.completeExceptionally(failure);
    }

    @Override
    public void onComplete() {
        ByteBuffer whole = ByteBuffer.allocate(size);
        parts.forEach(whole::put);
        result.complete(new Bytes(whole.array(), size > maxBytes));
        parts.clear();
        size = 0;
    }
}
