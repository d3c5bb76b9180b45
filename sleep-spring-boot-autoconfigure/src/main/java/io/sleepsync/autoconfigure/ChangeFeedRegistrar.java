package io.sleepsync.autoconfigure;

import io.sleepsync.ChangeFeed;
import io.sleepsync.Syncable;
import io.sleepsync.jpa.EntityFeeds;
import io.sleepsync.store.SetupException;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.springframework.beans.factory.annotation.AnnotatedBeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.boot.persistence.autoconfigure.EntityScanPackages;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.core.ResolvableType;
import org.springframework.core.io.DefaultResourceLoader;
import org.springframework.core.type.filter.AnnotationTypeFilter;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/** Declares a {@code ChangeFeed<T>} bean for each {@code @Syncable} class. JPA has not started yet, so it looks itself. */
final class ChangeFeedRegistrar implements BeanDefinitionRegistryPostProcessor {

    private final List<Class<?>> found = new ArrayList<>();
    private final Thread startUp = Thread.currentThread();

    @Override
    public void postProcessBeanDefinitionRegistry(BeanDefinitionRegistry registry) {
        ConfigurableListableBeanFactory beans = (ConfigurableListableBeanFactory) registry;
        for (String className : syncableClasses(beans)) {
            Class<?> type = ClassUtils.resolveClassName(className, beans.getBeanClassLoader());
            found.add(type);
            RootBeanDefinition definition = new RootBeanDefinition(ChangeFeed.class);
            // Spring leaves a null bean out of the lists that it injects.
            definition.setInstanceSupplier(() -> isLeftOut(type, beans) ? null : new LocalChangeFeed<>(type, beans));
            definition.setLazyInit(false);
            definition.setTargetType(ResolvableType.forClassWithGenerics(ChangeFeed.class, type));
            String name = StringUtils.uncapitalize(type.getSimpleName()) + "ChangeFeed";
            registry.registerBeanDefinition(
                    registry.isBeanNameInUse(name) ? className + "ChangeFeed" : name, definition);
        }
    }

    /** Only JPA knows of the entities that are mapped in XML. */
    void checkAreEntities(EntityManagerFactory factory) {
        for (Class<?> type : found) {
            if (!type.isAnnotationPresent(Entity.class) && !hasFeed(factory, type)) {
                throw new SetupException(
                        type.getName() + " is @Syncable, but it is no entity, so it would have no feed.",
                        "Move @Syncable to each @Entity class that should have a feed.");
            }
        }
    }

    /**
     * Whether the class is an entity of no persistence unit. JPA is there before the app's other beans. Only a bean
     * that JPA itself needs, such as an entity listener, comes too early to ask it, or on the thread that starts it.
     */
    private boolean isLeftOut(Class<?> type, ConfigurableListableBeanFactory beans) {
        List<String> units = List.of(beans.getBeanNamesForType(EntityManagerFactory.class));
        return type.isAnnotationPresent(Entity.class)
                && Thread.currentThread().equals(startUp)
                && units.stream().allMatch(beans::containsSingleton)
                && units.stream().noneMatch(unit -> hasFeed(beans.getBean(unit, EntityManagerFactory.class), type));
    }

    private static boolean hasFeed(EntityManagerFactory factory, Class<?> type) {
        return EntityFeeds.syncable(factory).stream().anyMatch(entity -> entity.getJavaType() == type);
    }

    private static Set<String> syncableClasses(ConfigurableListableBeanFactory beans) {
        Set<String> packages = new LinkedHashSet<>(EntityScanPackages.get(beans).getPackageNames());
        if (AutoConfigurationPackages.has(beans)) {
            packages.addAll(AutoConfigurationPackages.get(beans));
        }
        var scanner = new ClassPathScanningCandidateComponentProvider(false) {
            @Override
            protected boolean isCandidateComponent(AnnotatedBeanDefinition definition) {
                // The root of a hierarchy may be abstract.
                return true;
            }
        };
        scanner.setResourceLoader(new DefaultResourceLoader(beans.getBeanClassLoader()));
        scanner.addIncludeFilter(new AnnotationTypeFilter(Syncable.class, false));
        Set<String> classNames = new TreeSet<>();
        for (String name : packages) {
            scanner.findCandidateComponents(name)
                    .forEach(found -> classNames.add(Objects.requireNonNull(found.getBeanClassName())));
        }
        return classNames;
    }
}
