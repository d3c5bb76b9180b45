package io.sleepsync.jpa;

import jakarta.persistence.EntityManagerFactory;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.Set;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.hibernate.Session;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionSynchronizationUtils;

/**
 * Shows the publisher's transaction to Spring as a read-only one. The repositories that a mapper calls then join it:
 * they see the same snapshot, and take no second connection from a pool that may have none left.
 */
record MapperTransaction(EntityManagerFactory factory, DataSource dataSource) {

    private static final Set<String> OURS_TO_CALL =
            Set.of("commit", "rollback", "close", "setAutoCommit", "setReadOnly");

    /** The connection as the app's code may have it, unable to end the transaction. */
    static Connection lend(Connection connection) {
        return (Connection) Proxy.newProxyInstance(
                MapperTransaction.class.getClassLoader(),
                new Class<?>[] {Connection.class},
                (proxy, method, arguments) -> {
                    if (method.getName().equals("equals")) {
                        return proxy == arguments[0];
                    }
                    try {
                        return OURS_TO_CALL.contains(method.getName()) ? null : method.invoke(connection, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getTargetException();
                    }
                });
    }

    <T> T run(Session session, Connection lent, Supplier<T> work) {
        session.beginTransaction();
        TransactionSynchronizationManager.bindResource(factory, new ActiveHolder(session));
        TransactionSynchronizationManager.bindResource(dataSource, new ConnectionHolder(lent, true));
        TransactionSynchronizationManager.initSynchronization();
        TransactionSynchronizationManager.setActualTransactionActive(true);
        TransactionSynchronizationManager.setCurrentTransactionReadOnly(true);
        try {
            return work.get();
        } finally {
            TransactionSynchronizationUtils.triggerBeforeCompletion();
            TransactionSynchronizationUtils.triggerAfterCompletion(TransactionSynchronization.STATUS_ROLLED_BACK);
            TransactionSynchronizationManager.clear();
            TransactionSynchronizationManager.unbindResource(dataSource);
            TransactionSynchronizationManager.unbindResource(factory);
            session.getTransaction().rollback();
        }
    }

    private static final class ActiveHolder extends EntityManagerHolder {

        ActiveHolder(Session session) {
            super(session);
            setTransactionActive(true);
            setSynchronizedWithTransaction(true);
        }
    }
}
