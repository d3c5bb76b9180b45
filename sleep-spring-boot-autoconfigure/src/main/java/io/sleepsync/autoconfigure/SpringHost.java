package io.sleepsync.autoconfigure;

import io.sleepsync.DocumentMapper;
import io.sleepsync.jpa.EntityFeeds;
import io.sleepsync.jpa.HostApp;
import io.sleepsync.store.SetupException;
import io.sleepsync.web.AppRoutes;
import jakarta.persistence.EntityManagerFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.web.context.reactive.ReactiveWebApplicationContext;
import org.springframework.context.ApplicationContext;
import org.springframework.core.ResolvableType;
import tools.jackson.databind.json.JsonMapper;

/** Answers from the app's context. It names the web types only where the app has them. */
final class SpringHost implements HostApp {

    private static final String ROUTES = "sleepAppRoutes";

    private final ApplicationContext context;

    SpringHost(ApplicationContext context) {
        this.context = context;
    }

    JsonMapper mapper() {
        Optional<JsonMapper> mvc = hasMvc() ? routes().mvcMapper() : Optional.empty();
        return mvc.orElseGet(() -> context.getBeanProvider(JsonMapper.class).getIfUnique(JsonMapper::shared));
    }

    @Override
    public String feedPath(String entityName, List<String> defaultPaths) {
        return hasMvc() ? routes().feedPath(entityName, defaultPaths) : defaultPaths.get(0);
    }

    /** With no web stack, only the app's own code and its settings can reach a document. */
    @Override
    public boolean shows(String path, Class<?> entity) {
        return hasMvc() ? routes().shows(path, entity) : !(context instanceof ReactiveWebApplicationContext);
    }

    @Override
    @SuppressWarnings("unchecked")
    public @Nullable DocumentMapper<Object> mapperFor(Class<?> entity) {
        List<String> names = mappersOf(entity);
        if (names.size() > 1) {
            throw new SetupException(
                    entity.getSimpleName() + " has several DocumentMapper beans: " + names + ".", "Keep one of them.");
        }
        return names.isEmpty() ? null : context.getBean(names.get(0), DocumentMapper.class);
    }

    /** A mapper that is silently left unused would show the fields that it was written to hide. */
    void checkMappers(EntityManagerFactory factory) {
        List<String> unused = new ArrayList<>(List.of(context.getBeanNamesForType(DocumentMapper.class)));
        EntityFeeds.syncable(factory).forEach(entity -> unused.removeAll(mappersOf(entity.getJavaType())));
        if (!unused.isEmpty()) {
            throw new SetupException(
                    "The DocumentMapper beans " + unused + " are for no @Syncable entity.",
                    "Declare each with the entity's own class, as in DocumentMapper<Dog>, and put @Syncable on that class.");
        }
    }

    private List<String> mappersOf(Class<?> entity) {
        return List.of(context.getBeanNamesForType(ResolvableType.forClassWithGenerics(DocumentMapper.class, entity)));
    }

    private boolean hasMvc() {
        return context.containsBean(ROUTES);
    }

    private AppRoutes routes() {
        return context.getBean(ROUTES, AppRoutes.class);
    }
}
