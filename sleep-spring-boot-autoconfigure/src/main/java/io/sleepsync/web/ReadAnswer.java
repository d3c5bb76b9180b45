package io.sleepsync.web;

import io.sleepsync.wire.JsonBytes;
import jakarta.servlet.http.HttpServletResponse;
import java.util.function.Consumer;

/** Sends a body that is read from the database piece by piece, each once the client has taken the last. */
final class ReadAnswer implements Answer {

    /** The source of the pieces. It runs on a thread that may block, and refuses by throwing {@link HttpError}. */
    interface Body {

        /** Writes the next piece, and returns whether there are more. */
        boolean writeNext(JsonBytes out);

        default int status() {
            return HttpServletResponse.SC_OK;
        }

        default String contentType() {
            return JsonHttp.JSON;
        }
    }

    /** A body of one piece. */
    record Whole(int status, String contentType, Consumer<JsonBytes> writer) implements Body {

        static Whole json(int status, Consumer<JsonBytes> writer) {
            return new Whole(status, JsonHttp.JSON, writer);
        }

        @Override
        public boolean writeNext(JsonBytes out) {
            writer.accept(out);
            return false;
        }
    }

    private final Exchange exchange;
    private final Workers workers;
    private final Body body;

    ReadAnswer(Exchange exchange, Workers workers, Body body) {
        this.exchange = exchange;
        this.workers = workers;
        this.body = body;
        exchange.response().setStatus(body.status());
        exchange.response().setContentType(body.contentType());
    }

    @Override
    public boolean proceed() {
        JsonBytes piece = new JsonBytes();
        exchange.await(workers.read(() -> body.writeNext(piece)), more -> {
            exchange.send(piece.toByteArray());
            if (!more) {
                exchange.end();
            }
        });
        return true;
    }
}
