package io.sleepsync.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BoundedBodyTest {

    @Test
    void keepsTheBytesOfATrickleButNotItsBuffers() {
        BoundedBody body = new BoundedBody(100, Long.MAX_VALUE);
        List<WeakReference<byte[]>> buffers = IntStream.range(0, 3)
                .mapToObj(value -> sendOneByte(body, value))
                .toList();

        await().atMost(Duration.ofSeconds(20)).untilAsserted(() -> {
            System.gc();
            assertThat(buffers).allMatch(buffer -> buffer.refersTo(null));
        });

        body.onComplete();
        assertThat(body.getBody().toCompletableFuture().join().content()).containsExactly(0, 1, 2);
    }

    /** The JDK's client hands over slices of its read buffers. */
    private static WeakReference<byte[]> sendOneByte(BoundedBody body, int value) {
        byte[] buffer = new byte[16 << 10];
        buffer[0] = (byte) value;
        body.onNext(List.of(ByteBuffer.wrap(buffer, 0, 1).asReadOnlyBuffer()));
        return new WeakReference<>(buffer);
    }
}
