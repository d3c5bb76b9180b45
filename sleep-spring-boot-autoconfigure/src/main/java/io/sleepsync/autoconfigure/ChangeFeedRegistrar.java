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

    @Override
    public void postProcessBeanDefinitionRegistry(BeanDefinitionRegistry registry) {
        ConfigurableListableBeanFactory beans = (ConfigurableListableBeanFactory) registry;
        for (String className : syncableClasses(beans)) {
            Class<?> type = ClassUtils.resolveClassName(className, beans.getBeanClassLoader());
            found.add(type);
            RootBeanDefinition definition =
                    new RootBeanDefinition(ChangeFeed.class, () -> new LocalChangeFeed<>(type, beans));
            definition.setTargetType(ResolvableType.forClassWithGenerics(ChangeFeed.class, type));
            String name = StringUtils.uncapitalize(type.getSimpleName()) + "ChangeFeed";
            registry.registerBeanDefinition(
                    registry.isBeanNameInUse(name) ? className + "ChangeFeed" : name, definition);
        }
    }

    /** Only JPA knows of the entities that are mapped in XML. */
    void checkAreEntities(EntityManagerFactory factory) {
        for (Class<?> type : found) {
            if (!type.isAnnotationPresent(Entity.class)
                    && EntityFeeds.syncable(factory).stream().noneMatch(entity -> entity.getJavaType() == type)) {
                throw new SetupException(
                        type.getName() + " is @Syncable, but it is no entity, so it would have no feed.",
                        "Move @Syncable to each @Entity class that should have a feed.");
            }
        }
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
