package io.sleepsync.autoconfigure;

import io.sleepsync.Change;
import io.sleepsync.OnChange;
import io.sleepsync.Syncable;
import io.sleepsync.follow.ChangeHandler;
import io.sleepsync.follow.Follower;
import io.sleepsync.follow.LocalSource;
import io.sleepsync.follow.Pace;
import io.sleepsync.jpa.DocumentBinder;
import io.sleepsync.store.Cursor;
import io.sleepsync.store.Database;
import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedCatalog;
import io.sleepsync.store.Heads;
import io.sleepsync.store.SetupException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ClassUtils;

/** Finds and checks the beans' {@link OnChange} methods, and makes a follower of each. */
final class OnChangeMethods {

    private static final int CHANGES_AT_ONCE = 1000;
    private static final Duration LONGEST = Duration.ofDays(365);

    private final ConfigurableListableBeanFactory beans;
    private final Database database;
    private final Heads heads;
    private final FeedCatalog feeds;

    OnChangeMethods(ConfigurableListableBeanFactory beans, Database database, Heads heads, FeedCatalog feeds) {
        this.beans = beans;
        this.database = database;
        this.heads = heads;
        this.feeds = feeds;
    }

    Collection<Follower<?>> all() {
        Map<String, Follower<?>> found = new LinkedHashMap<>();
        for (String bean : beans.getBeanNamesForType(Object.class, true, false)) {
            Class<?> type =
                    ScopedProxyUtils.isScopedTarget(bean) ? null : AutoProxyUtils.determineTargetClass(beans, bean);
            if (type == null || isSprings(type)) {
                continue;
            }
            annotatedIn(type).forEach((method, settings) -> {
                Follower<?> follower = follower(bean, ClassUtils.getUserClass(type), method, settings);
                if (found.put(follower.name(), follower) != null) {
                    throw mistake(method, "shares the name " + follower.name() + " with another", "Set its name.");
                }
            });
        }
        return found.values();
    }

    /** Most beans are, and need not be searched. Apps that grew out of one of Spring's samples share the prefix. */
    private static boolean isSprings(Class<?> type) {
        String name = type.getName();
        return name.startsWith("org.springframework.") && !name.startsWith("org.springframework.samples.");
    }

    private static Map<Method, OnChange> annotatedIn(Class<?> type) {
        MethodIntrospector.MetadataLookup<OnChange> lookup =
                method -> AnnotatedElementUtils.findMergedAnnotation(method, OnChange.class);
        try {
            return MethodIntrospector.selectMethods(type, lookup);
        } catch (IllegalStateException e) {
            // A library's bean whose methods name classes that the app lacks.
            return Map.of();
        }
    }

    private Follower<?> follower(String beanName, Class<?> beanType, Method method, OnChange settings) {
        Class<?> documentType = documentType(beanType, method);
        Feed feed = feed(method, settings, documentType);
        if (settings.batchSize() < 1) {
            throw mistake(method, "has a batchSize below 1", "Set it to 1 or more.");
        }
        Object bean = beans.getBean(beanName);
        DocumentBinder binder = beans.getBean(DocumentBinder.class);
        return new Follower<>(
                settings.name().isEmpty() ? beanName + "." + method.getName() : settings.name(),
                Follower.Kind.ON_CHANGE,
                feed.name(),
                Cursor.START,
                new Pace(settings.batchSize(), interval(method, settings), CHANGES_AT_ONCE, 0),
                LocalSource.ofRows(new LocalSource.Place(database, heads, feed, null)),
                new ChangeHandler(
                        bean,
                        AopUtils.selectInvocableMethod(method, bean.getClass()),
                        json -> binder.bind(json, documentType),
                        new OnChangeTransactions(beans, database).scope(beanType, method)));
    }

    private static Class<?> documentType(Class<?> beanType, Method method) {
        if (method.getParameterCount() == 1 && !Modifier.isStatic(method.getModifiers())) {
            ResolvableType list = ResolvableType.forMethodParameter(method, 0, beanType);
            Class<?> document = list.getGeneric(0, 0).resolve();
            if (list.toClass() == List.class && list.getGeneric(0).toClass() == Change.class && document != null) {
                return document;
            }
        }
        throw mistake(method, "has the wrong signature", "Make it an instance method with one List<Change<Entity>>.");
    }

    private Feed feed(Method method, OnChange settings, Class<?> documentType) {
        Class<?> named = settings.entity() == void.class ? documentType : settings.entity();
        List<Feed> matching = feeds.all().stream()
                .filter(feed -> {
                    Syncable syncable = feed.type().getAnnotation(Syncable.class);
                    return syncable != null && (feed.type() == named || syncable.document() == named);
                })
                .toList();
        if (matching.size() != 1) {
            throw mistake(
                    method,
                    "follows " + named.getSimpleName() + ", which does not name one feed",
                    "Annotate that entity with @Syncable, or name the entity: @OnChange(entity = ...).");
        }
        return matching.get(0);
    }

    private Duration interval(Method method, OnChange settings) {
        String text = String.valueOf(beans.resolveEmbeddedValue(settings.interval()));
        try {
            Duration interval = DurationStyle.detectAndParse(text.strip(), ChronoUnit.SECONDS);
            if (interval.compareTo(Duration.ZERO) <= 0 || interval.compareTo(LONGEST) > 0) {
                throw new IllegalArgumentException();
            }
            return interval;
        } catch (IllegalArgumentException e) {
            throw mistake(method, "has the interval '" + text + "'", "Set it to a time between 1ms and 365d.");
        }
    }

    private static SetupException mistake(Method method, String problem, String fix) {
        String name = method.getDeclaringClass().getSimpleName() + "." + method.getName();
        return new SetupException("The @OnChange method " + name + " " + problem + ".", fix);
    }
}
