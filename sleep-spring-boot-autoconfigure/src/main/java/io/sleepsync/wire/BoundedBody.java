package io.sleepsync.wire;

import java.io.ByteArrayOutputStream;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;

/** Collects a body up to a size and a deadline. The JDK's own time-out ends when the headers arrive. */
final class BoundedBody implements HttpResponse.BodySubscriber<BoundedBody.Bytes> {

    record Bytes(byte[] content, boolean truncated) {}

    private final CompletableFuture<Bytes> result = new CompletableFuture<>();
    private final ByteArrayOutputStream content = new ByteArrayOutputStream();
    private final int maxBytes;
    private final long deadlineNanos;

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
        // Copied, since a peer that sends byte by byte would have us keep a buffer for each.
        for (ByteBuffer buffer : buffers) {
            byte[] part = new byte[buffer.remaining()];
            buffer.get(part);
            content.writeBytes(part);
        }
        if (content.size() > maxBytes) {
            onComplete();
        }
    }

    @Override
    public void onError(Throwable failure) {
        result.completeExceptionally(failure);
    }

    @Override
    public void onComplete() {
        result.complete(new Bytes(content.toByteArray(), content.size() > maxBytes));
    }
}
