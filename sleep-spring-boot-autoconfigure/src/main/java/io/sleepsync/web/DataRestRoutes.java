package io.sleepsync.web;

import java.util.List;
import java.util.stream.Stream;
import org.springframework.context.ApplicationContext;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.data.repository.support.Repositories;
import org.springframework.data.rest.core.config.RepositoryRestConfiguration;
import org.springframework.data.rest.core.mapping.ResourceMappings;
import org.springframework.data.rest.core.mapping.ResourceMetadata;
import org.springframework.data.rest.core.mapping.ResourceType;
import org.springframework.http.HttpMethod;
import org.springframework.web.bind.annotation.CrossOrigin;

/** The repositories that Spring Data REST exports. Loaded only if the app has it. */
final class DataRestRoutes {

    private DataRestRoutes() {}

    static List<AppRoute> of(ApplicationContext context) {
        ResourceMappings mappings =
                context.getBeanProvider(ResourceMappings.class).getIfUnique();
        if (mappings == null) {
            return List.of();
        }
        String base =
                context.getBean(RepositoryRestConfiguration.class).getBasePath().toString();
        Repositories repositories = new Repositories(context);
        return mappings.stream()
                .filter(ResourceMetadata::isExported)
                .map(resource -> new AppRoute(
                        AppRoute.shape(base + resource.getPath()),
                        showsAll(resource) ? resource.getDomainType() : null,
                        repositories
                                .getRepositoryInformationFor(resource.getDomainType())
                                .map(repository -> AnnotatedElementUtils.findMergedAnnotation(
                                        repository.getRepositoryInterface(), CrossOrigin.class))
                                .stream()
                                .toList()))
                .toList();
    }

    private static boolean showsAll(ResourceMetadata resource) {
        return resource.getExcerptProjection().isEmpty()
                && Stream.of(ResourceType.values())
                        .anyMatch(type -> resource.getSupportedHttpMethods()
                                .getMethodsFor(type)
                                .contains(HttpMethod.GET));
    }
}
