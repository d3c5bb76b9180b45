package io.sleepsync.web;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** How long one client waits for changes, and when it is owed a heartbeat. Times are in milliseconds. */
final class Patience {

    /** How soon a waiting client's logout is noticed. Before rows are sent, it is looked for every time. */
    private static final long LOGIN_CHECK = 1000;

    private final long timeout;
    private final long heartbeat;
    private final Access.@Nullable Login login;
    private final long loginLimit;
    private final long start = System.nanoTime();
    private long lastRow;
    private long lastWrite;

    /** After {@code loginLimit} a logged-in client has to ask again, and so pass the access rule again. */
    Patience(ChangesQuery query, Access.@Nullable Login login, Duration loginLimit) {
        this.timeout = query.timeoutMillis();
        this.heartbeat = query.heartbeatMillis();
        this.login = login;
        this.loginLimit = login == null ? ChangesQuery.NONE : loginLimit.toMillis();
    }

    void sentRows() {
        lastRow = now();
        lastWrite = lastRow;
    }

    void sentHeartbeat() {
        lastWrite = now();
    }

    boolean isLoginOver() {
        return login != null && (now() >= loginLimit || !login.lasts().getAsBoolean());
    }

    boolean isTimedOut() {
        return now() - lastRow >= timeout;
    }

    boolean isHeartbeatDue() {
        return now() - lastWrite >= heartbeat;
    }

    long untilNextCheck() {
        long now = now();
        long next = Math.min(timeout - (now - lastRow), heartbeat - (now - lastWrite));
        return login == null ? next : Math.min(next, LOGIN_CHECK);
    }

    private long now() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
    }
}
