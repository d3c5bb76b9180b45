package io.sleepsync.capture;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.Statement;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A statement that may write a tracked table. Prepared reads and entity writes get no such wrapper. */
final class ObservedStatement extends Delegating<Statement> {

    private final ObservedConnection owner;
    private final Connection connection;
    private final Impact prepared;
    private final Set<Impact> batched = new HashSet<>();

    private ObservedStatement(Statement delegate, ObservedConnection owner, Connection connection, Impact prepared) {
        super(delegate);
        this.owner = owner;
        this.connection = connection;
        this.prepared = prepared;
    }

    static Object wrap(
            Object statement, Class<?> type, ObservedConnection owner, Connection connection, Impact impact) {
        return Proxy.newProxyInstance(
                ObservedStatement.class.getClassLoader(),
                new Class<?>[] {type},
                new ObservedStatement((Statement) statement, owner, connection, impact));
    }

    @Override
    @Nullable
    Object observe(Object proxy, Method method, Object[] arguments) throws Throwable {
        String name = method.getName();
        if (name.equals("getConnection")) {
            return connection;
        }
        if (name.equals("addBatch") && arguments.length == 1) {
            batched.add(owner.impactOf(arguments[0]));
        }
        if (!name.startsWith("execute")) {
            return pass(method, arguments);
        }
        Set<Impact> impacts = new HashSet<>(Set.of(arguments.length == 0 ? prepared : owner.impactOf(arguments[0])));
        if (name.endsWith("Batch")) {
            impacts.addAll(batched);
            batched.clear();
        }
        boolean succeeded = false;
        try {
            Object result = pass(method, arguments);
            succeeded = true;
            return result;
        } finally {
            // Part of a failed batch or script may stand. No count is trusted: it covers only the first statement.
            for (Impact impact : impacts) {
                owner.executed(impact, succeeded);
            }
        }
    }
}
