package io.sleepsync.sparql;

/** A request that ends with an error of ours, as opposed to an answer of the store. */
final class Refusal extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final int status;
    private final String error;
    private final String reason;

    Refusal(int status, String error, String reason) {
        super(reason);
        this.status = status;
        this.error = error;
        this.reason = reason;
    }

    static Refusal badRequest(String reason) {
        return new Refusal(400, "bad_request", reason);
    }

    /** For a valid update whose differences we cannot state truly. */
    static Refusal indescribable(String reason) {
        return new Refusal(422, "indescribable", reason + " Nothing was written.");
    }

    int status() {
        return status;
    }

    String error() {
        return error;
    }

    String reason() {
        return reason;
    }
}
