package io.sleepsync.capture;

import java.sql.Connection;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/** Hands out one DataSource bean's connections observed, until it is known that no feed lives behind it. */
final class Tap implements MethodInterceptor {

    private volatile @Nullable Capture capture;
    private volatile boolean dismissed;

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        Object result = call.proceed();
        return !dismissed && result instanceof Connection connection
                ? ObservedConnection.wrap(connection, this)
                : result;
    }

    @Nullable
    Capture capture() {
        return capture;
    }

    void feed(Capture started) {
        capture = started;
    }

    void dismiss() {
        dismissed = true;
    }
}
