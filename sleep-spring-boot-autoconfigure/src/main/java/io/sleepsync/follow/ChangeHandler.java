package io.sleepsync.follow;

import io.sleepsync.Change;
import io.sleepsync.store.ChangeRow;
import io.sleepsync.store.Partitioning;
import java.lang.reflect.Method;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.springframework.util.ReflectionUtils;

/** Calls an {@code @OnChange} method. */
public final class ChangeHandler implements Target<ChangeRow> {

    private final Object bean;
    private final Method method;
    private final Function<byte[], ?> binder;
    private final BiConsumer<Runnable, Delivery> scope;

    /** {@code scope} runs each call, and may put it into one transaction with the checkpoint. */
    public ChangeHandler(Object bean, Method method, Function<byte[], ?> binder, BiConsumer<Runnable, Delivery> scope) {
        this.bean = bean;
        this.method = method;
        this.binder = binder;
        this.scope = scope;
        ReflectionUtils.makeAccessible(method);
    }

    @Override
    public void accept(Batch<ChangeRow> batch, Delivery delivery) {
        List<Change<?>> changes =
                batch.items().stream().<Change<?>>map(this::changeOf).toList();
        scope.accept(() -> ReflectionUtils.invokeMethod(method, bean, changes), delivery);
    }

    private Change<?> changeOf(ChangeRow row) {
        Object doc = row.body() == null ? null : binder.apply(row.body());
        return new Change<>(
                Long.toString(row.seq()), row.id(), row.deleted(), doc, Partitioning.values(row.partition()));
    }
}
