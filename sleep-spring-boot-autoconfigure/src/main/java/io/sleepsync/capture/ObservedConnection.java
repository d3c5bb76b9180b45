package io.sleepsync.capture;

import io.sleepsync.store.Key;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One of the app's connections. It gathers what the open transaction writes and stores that just before the commit,
 * the one point that comes after every flush and callback. The app's statements pass through unchanged.
 */
final class ObservedConnection extends Delegating<Connection> {

    final Tap tap;

    private @Nullable Recording recording;

    /** Whether the open transaction began its work before capture had started. */
    private boolean missedStart;

    private ObservedConnection(Connection delegate, Tap tap) {
        super(delegate);
        this.tap = tap;
    }

    static Connection wrap(Connection connection, Tap tap) {
        return (Connection) Proxy.newProxyInstance(
                ObservedConnection.class.getClassLoader(),
                new Class<?>[] {Connection.class},
                new ObservedConnection(connection, tap));
    }

    /** The outermost observer of the connection; null if it does not come from a DataSource bean. */
    static @Nullable ObservedConnection of(Connection connection) throws SQLException {
        if (Proxy.isProxyClass(connection.getClass())
                && Proxy.getInvocationHandler(connection) instanceof ObservedConnection observed) {
            return observed;
        }
        return connection.isWrapperFor(ObservedConnection.class) ? connection.unwrap(ObservedConnection.class) : null;
    }

    @Override
    @Nullable
    Object observe(Object proxy, Method method, Object[] arguments) throws Throwable {
        switch (method.getName()) {
            case "prepareStatement", "prepareCall" -> {
                Impact impact = impactOfPrepared(arguments[0]);
                Object statement = Objects.requireNonNull(pass(method, arguments));
                return impact.isNone()
                        ? statement
                        : ObservedStatement.wrap(statement, method.getReturnType(), this, (Connection) proxy, impact);
            }
            case "createStatement" -> {
                Object statement = Objects.requireNonNull(pass(method, arguments));
                return ObservedStatement.wrap(statement, method.getReturnType(), this, (Connection) proxy, Impact.NONE);
            }
            case "commit" -> storeKeys();
            case "setAutoCommit" -> {
                if (arguments[0].equals(true)) {
                    storeKeys();
                }
            }
            case "rollback", "close" -> {
                if (arguments.length == 0) {
                    abandon();
                } else if (recording != null) {
                    recording.doubt();
                }
            }
            case "isWrapperFor", "unwrap" -> {
                Class<?> wanted = (Class<?>) arguments[0];
                Object own = wanted.isInstance(proxy) ? proxy : wanted.isInstance(this) ? this : null;
                if (own != null) {
                    return method.getName().equals("unwrap") ? own : true;
                }
            }
            default -> {}
        }
        return pass(method, arguments);
    }

    /** Adds to the open transaction's record. With auto-commit there is none, so it is stored at once. */
    void record(Consumer<Recording> writes) {
        Capture capture = tap.capture();
        if (capture == null) {
            return;
        }
        Recording current = recording == null ? new Recording() : recording;
        writes.accept(current);
        if ((recording == null || current.mayHaveCommitted) && isAutoCommit()) {
            recording = current.remainder(capture.commits().storeAfterwards(delegate, current));
        } else {
            recording = current;
        }
    }

    Impact impactOf(@Nullable Object sql) {
        Capture capture = tap.capture();
        missedStart |= capture == null;
        return capture != null && sql instanceof String text ? capture.impacts().of(text) : Impact.NONE;
    }

    void executed(Impact impact, boolean succeeded) {
        Capture capture = tap.capture();
        if (capture == null || impact.isNone()) {
            return;
        }
        if (impact.changesSchema()) {
            capture.schemaChanged();
        }
        record(writes -> writes.statement(impact, succeeded));
    }

    private Impact impactOfPrepared(@Nullable Object sql) {
        Impact impact = impactOf(sql);
        Capture capture = tap.capture();
        // With auto-commit, an entity's event can come before its batch has run, so its key alone is not enough.
        boolean coveredByEvents = capture != null
                && !impact.direct().isEmpty()
                && !isAutoCommit()
                && capture.entityWrites().isPreparing(impact.oneColumn());
        return coveredByEvents ? impact.withoutDirect() : impact;
    }

    private void storeKeys() throws SQLException {
        Capture capture = tap.capture();
        if (capture != null && missedStart) {
            record(writes -> capture.impacts().feeds().forEach(feed -> writes.request(feed, Key.SCAN)));
        }
        Recording finished = take();
        if (capture != null && finished != null) {
            capture.commits().commit(delegate, finished);
        }
    }

    private void abandon() {
        Capture capture = tap.capture();
        Recording finished = take();
        if (capture != null && finished != null && finished.mayHaveCommitted && !finished.feeds.isEmpty()) {
            finished.doubt();
            capture.commits().storeAfterwards(delegate, finished);
        }
    }

    private @Nullable Recording take() {
        Recording finished = recording;
        recording = null;
        missedStart = false;
        return finished;
    }

    private boolean isAutoCommit() {
        try {
            return delegate.getAutoCommit();
        } catch (SQLException e) {
            // The connection is closed or broken, which the app's own next call will tell it.
            return false;
        }
    }
}
