package io.sleepsync.web;

import io.sleepsync.store.SetupException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.context.ApplicationContext;
import org.springframework.http.converter.json.JacksonJsonHttpMessageConverter;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;
import tools.jackson.databind.json.JsonMapper;

/** What the app itself serves, which decides where a feed goes and what it shows unasked. */
public final class AppRoutes {

    private static final String MAPPING = "requestMappingHandlerMapping";
    private static final String ADAPTER = "requestMappingHandlerAdapter";
    private static final List<String> FRAMEWORKS = List.of("org.springframework.boot.", "org.springdoc.");

    private final ApplicationContext context;
    private final SingletonSupplier<List<AppRoute>> routes = SingletonSupplier.of(this::find);

    public AppRoutes(ApplicationContext context) {
        this.context = context;
    }

    /**
     * The default path, unless the app has no route there but one that ends in it, such as {@code /api/dogs}.
     *
     * @param spellings the default path, and then other plurals that the app may have chosen
     * @throws SetupException if several do
     */
    public String feedPath(String entityName, List<String> spellings) {
        String wanted = spellings.stream()
                .filter(path -> !prefixes(path, "(/.*)?").isEmpty())
                .findFirst()
                .orElse(spellings.get(0));
        if (routes.obtain().stream().anyMatch(route -> route.isUnder(wanted))) {
            return wanted;
        }
        List<String> matches = prefixes(wanted, "");
        if (matches.isEmpty()) {
            matches = prefixes(wanted, "/.*");
        }
        if (matches.size() > 1) {
            throw new SetupException(
                    "The feed of " + entityName + " could go under several of the app's routes: "
                            + String.join(", ", matches) + ".",
                    "Choose one on " + entityName + ", as in @Syncable(path = \"" + matches.get(0) + "\").");
        }
        return matches.isEmpty() ? wanted : matches.get(0);
    }

    /** Whether a GET route under the path already returns the whole entity, or the app has no routes at all. */
    public boolean shows(String feedPath, Class<?> entity) {
        if (routes.obtain().isEmpty()) {
            // Functional endpoints are routes too, though they do not say what they return.
            return context.getBeanNamesForType(RouterFunction.class, true, false).length == 0;
        }
        return routes.obtain().stream().anyMatch(route -> route.shown() == entity && route.isUnder(feedPath));
    }

    /** The mapper with which the app's controllers write JSON. */
    public Optional<JsonMapper> mvcMapper() {
        return context.getBean(ADAPTER, RequestMappingHandlerAdapter.class).getMessageConverters().stream()
                // Spring Data REST and HATEOAS put subclasses first, which write only their own types.
                .filter(converter -> !converter.getClass().getName().matches("org.springframework.(data|hateoas).*"))
                .filter(JacksonJsonHttpMessageConverter.class::isInstance)
                .map(converter -> ((JacksonJsonHttpMessageConverter) converter).getMapper())
                .findFirst();
    }

    /** By name, since Actuator has another of the type. */
    RequestMappingHandlerMapping mapping() {
        return context.getBean(MAPPING, RequestMappingHandlerMapping.class);
    }

    boolean maps(String path) {
        return at(path).findAny().isPresent();
    }

    Stream<AppRoute> at(String path) {
        String shape = AppRoute.shape(path);
        return routes.obtain().stream().filter(route -> route.path().equals(shape));
    }

    /** The literal paths that end in {@code wanted}, and that routes continue with {@code rest}. */
    private List<String> prefixes(String wanted, String rest) {
        Pattern pattern = Pattern.compile("([^{*]*?" + Pattern.quote(wanted) + ")" + rest);
        return routes.obtain().stream()
                .map(route -> pattern.matcher(route.path()))
                .filter(Matcher::matches)
                .map(match -> match.group(1))
                .distinct()
                .sorted()
                .toList();
    }

    private List<AppRoute> find() {
        List<AppRoute> found = new ArrayList<>();
        mapping().getHandlerMethods().forEach((info, handler) -> {
            String type = handler.getBeanType().getName();
            if (Route.of(handler) == null && FRAMEWORKS.stream().noneMatch(type::startsWith)) {
                AppRoute.of(info, handler).forEach(found::add);
            }
        });
        if (ClassUtils.isPresent(
                "org.springframework.data.rest.core.mapping.ResourceMappings", context.getClassLoader())) {
            found.addAll(DataRestRoutes.of(context));
        }
        return found;
    }
}
