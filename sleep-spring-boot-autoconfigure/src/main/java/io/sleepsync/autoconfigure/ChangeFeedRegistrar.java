package io.sleepsync.autoconfigure;

import io.sleepsync.ChangeFeed;
import io.sleepsync.Syncable;
import java.util.LinkedHashSet;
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

    @Override
    public void postProcessBeanDefinitionRegistry(BeanDefinitionRegistry registry) {
        ConfigurableListableBeanFactory beans = (ConfigurableListableBeanFactory) registry;
        for (String className : syncableClasses(beans)) {
            Class<?> type = ClassUtils.resolveClassName(className, beans.getBeanClassLoader());
            RootBeanDefinition definition =
                    new RootBeanDefinition(ChangeFeed.class, () -> new LocalChangeFeed<>(type, beans));
            definition.setTargetType(ResolvableType.forClassWithGenerics(ChangeFeed.class, type));
            String name = StringUtils.uncapitalize(type.getSimpleName()) + "ChangeFeed";
            registry.registerBeanDefinition(
                    registry.isBeanNameInUse(name) ? className + "ChangeFeed" : name, definition);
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
