package io.sleepsync.capture;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** The handler of a JDBC proxy, which is equal only to itself and passes on what it does not observe. */
abstract class Delegating<T> implements InvocationHandler {

    final T delegate;

    Delegating(T delegate) {
        this.delegate = delegate;
    }

    @Override
    public final @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
        Object[] given = arguments == null ? NO_ARGUMENTS : arguments;
        return switch (method.getName()) {
            case "equals" -> proxy == given[0];
            case "hashCode" -> System.identityHashCode(proxy);
            default -> observe(proxy, method, given);
        };
    }

    private static final Object[] NO_ARGUMENTS = {};

    abstract @Nullable Object observe(Object proxy, Method method, Object[] arguments) throws Throwable;

    final @Nullable Object pass(Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(delegate, arguments);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }
}
