package io.sleepsync.capture;

import io.sleepsync.store.SetupException;
import io.sleepsync.store.Sql;
import java.lang.reflect.Modifier;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.support.NameMatchMethodPointcutAdvisor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.PriorityOrdered;
import org.springframework.util.ClassUtils;

/** Taps every DataSource bean, since which of them holds the feeds is known only once JPA has started. */
public final class DataSourceTaps implements BeanPostProcessor, PriorityOrdered {

    private final Map<String, Tap> taps = new ConcurrentHashMap<>();

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (!(bean instanceof DataSource)) {
            return bean;
        }
        NameMatchMethodPointcutAdvisor advisor =
                new NameMatchMethodPointcutAdvisor(taps.computeIfAbsent(name, unused -> new Tap()));
        advisor.setMappedName("getConnection");
        ProxyFactory proxy = new ProxyFactory(bean);
        // A subclass, so that the app can still inject the bean as, say, HikariDataSource.
        proxy.setProxyTargetClass(canSubclass(bean.getClass()));
        proxy.addAdvisor(advisor);
        return proxy.getProxy();
    }

    private static boolean canSubclass(Class<?> type) {
        return !Modifier.isFinal(type.getModifiers())
                && (Modifier.isPublic(type.getModifiers())
                        || type.getClassLoader() == ClassUtils.getDefaultClassLoader())
                && Arrays.stream(type.getDeclaredConstructors())
                        .anyMatch(constructor -> !Modifier.isPrivate(constructor.getModifiers()));
    }

    /** Registered before other post-processors, whose dependencies would otherwise be created untapped. */
    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }

    /** Starts capture at the innermost tap behind this DataSource, which also sees those who bypass the outer ones. */
    public void start(Capture capture, DataSource dataSource) {
        Tap innermost = null;
        try (Connection connection = dataSource.getConnection()) {
            for (ObservedConnection observed = ObservedConnection.of(connection);
                    observed != null;
                    observed = ObservedConnection.of(observed.delegate)) {
                innermost = observed.tap;
            }
        } catch (SQLException e) {
            throw Sql.failure(e);
        }
        if (innermost == null) {
            throw new SetupException(
                    "The DataSource of the @Syncable entities is not a bean, so its writes cannot be seen.",
                    "Declare it with @Bean, and pass that bean to the EntityManagerFactory.");
        }
        innermost.feed(capture);
        dismissUnused();
    }

    public void dismissUnused() {
        taps.values().stream().filter(tap -> tap.capture() == null).forEach(Tap::dismiss);
    }
}
