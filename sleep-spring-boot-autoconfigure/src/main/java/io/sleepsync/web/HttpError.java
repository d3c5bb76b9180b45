package io.sleepsync.web;

import io.sleepsync.CursorGoneException;
import io.sleepsync.wire.JsonBytes;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpHeaders;

/** A refusal, sent as CouchDB's clients expect it: {@code {"error":"bad_request","reason":"…"}}. */
final class HttpError extends RuntimeException {

    private static final long serialVersionUID = 1L;
    private static final Log LOG = LogFactory.getLog(HttpError.class);

    private final int status;
    private final String error;
    private final String reason;

    HttpError(int status, String error, String reason) {
        super(reason, null, false, false);
        this.status = status;
        this.error = error;
        this.reason = reason;
    }

    static HttpError badRequest(String reason) {
        return new HttpError(400, "bad_request", reason);
    }

    static HttpError forbidden(String reason) {
        return new HttpError(403, "forbidden", reason);
    }

    static HttpError notFound(String reason) {
        return new HttpError(404, "not_found", reason);
    }

    /** Throws a 405 unless the request uses one of these methods. */
    static void requireMethod(HttpServletRequest request, HttpServletResponse response, String... methods) {
        if (!List.of(methods).contains(request.getMethod())) {
            String allowed = String.join(", ", methods);
            response.setHeader(HttpHeaders.ALLOW, allowed);
            throw new HttpError(405, "method_not_allowed", "Only " + allowed + " allowed.");
        }
    }

    /** What to tell the client of any failure. The details of an unexpected one go to the log alone. */
    static HttpError of(Throwable failure) {
        if (failure instanceof CompletionException && failure.getCause() != null) {
            return of(failure.getCause());
        }
        if (failure instanceof HttpError refusal) {
            return refusal;
        }
        if (failure instanceof CursorGoneException) {
            return new HttpError(410, "gone", String.valueOf(failure.getMessage()));
        }
        if (failure instanceof DataAccessException) {
            LOG.warn("A feed request failed in the database: " + failure.getMessage());
            return new HttpError(503, "unavailable", "The feed cannot be read at the moment. Try again.");
        }
        LOG.error("A feed request failed", failure);
        return new HttpError(500, "internal_error", "The request failed; the server's log has the cause.");
    }

    int status() {
        return status;
    }

    byte[] json() {
        return new JsonBytes()
                .raw("{\"error\":")
                .string(error)
                .raw(",\"reason\":")
                .string(reason)
                .raw("}\n")
                .toByteArray();
    }
}
