package io.sleepsync.sparql;

import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.jena.atlas.io.IO;

/**
 * The body of an answer of the store. The JDK's time limit ends with the headers; this one covers each wait for more.
 * It fails with a {@link Refusal}, since Spring takes an IOException for a client that has left, and ends the response
 * as if it were whole.
 */
final class AnswerStream extends InputStream {

    private final InputStream body;
    private final Duration patience;

    AnswerStream(InputStream body, Duration patience) {
        this.body = body;
        this.patience = patience;
    }

    @Override
    public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) {
        CompletableFuture<Boolean> arrival = new CompletableFuture<>();
        arrival.orTimeout(patience.toMillis(), TimeUnit.MILLISECONDS).exceptionally(late -> {
            close();
            return false;
        });
        try {
            int read = body.read(buffer, offset, length);
            if (arrival.complete(true)) {
                return read;
            }
        } catch (IOException e) {
            if (arrival.complete(true)) {
                throw TripleStore.noAnswer(e, "");
            }
        }
        throw TripleStore.noAnswer(new HttpTimeoutException("Nothing arrived for " + patience), "");
    }

    @Override
    public void close() {
        IO.closeSilent(body);
    }
}
