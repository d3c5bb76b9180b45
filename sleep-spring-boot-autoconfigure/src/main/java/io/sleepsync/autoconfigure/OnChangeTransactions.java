package io.sleepsync.autoconfigure;

import io.sleepsync.follow.Delivery;
import io.sleepsync.store.Database;
import java.lang.reflect.Method;
import java.util.function.BiConsumer;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.interceptor.TransactionAttributeSource;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.StringUtils;

/** Gives an {@code @OnChange} method that would join a transaction one, in which the checkpoint is stored as well. */
record OnChangeTransactions(BeanFactory beans, Database database) {

    BiConsumer<Runnable, Delivery> scope(Class<?> beanType, Method method) {
        TransactionAttributeSource attributes =
                beans.getBeanProvider(TransactionAttributeSource.class).getIfUnique();
        TransactionAttribute attribute =
                attributes == null ? null : attributes.getTransactionAttribute(method, beanType);
        PlatformTransactionManager manager =
                beans.getBeanProvider(PlatformTransactionManager.class).getIfUnique();
        if (attribute == null
                || manager == null
                || attribute.isReadOnly()
                || attribute.getPropagationBehavior() != TransactionDefinition.PROPAGATION_REQUIRED
                || StringUtils.hasText(attribute.getQualifier())) {
            return (call, delivery) -> call.run();
        }
        TransactionTemplate transactions = new TransactionTemplate(manager, attribute);
        return (call, delivery) -> transactions.executeWithoutResult(status -> {
            call.run();
            if (TransactionSynchronizationManager.getResource(database.dataSource()) instanceof ConnectionHolder held) {
                status.flush();
                delivery.checkpoint(database.on(held.getConnection()));
            }
        });
    }
}
