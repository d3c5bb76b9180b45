package io.sleepsync.web;

import com.fasterxml.jackson.annotation.JsonView;
import io.sleepsync.store.FeedCatalog;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.http.HttpEntity;
import org.springframework.web.bind.annotation.CrossOrigin;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.bind.annotation.ResponseBody;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.mvc.method.RequestMappingInfo;

/**
 * A route of the app itself.
 *
 * @param path with the names of its variables left out, as {@link #shape} gives it
 * @param shown the type whose JSON a GET returns in full; null if there is none
 * @param crossOrigin the annotations on the route's class and method, if it answers GET
 */
record AppRoute(String path, @Nullable Class<?> shown, List<CrossOrigin> crossOrigin) {

    private static final Pattern VARIABLE = Pattern.compile("\\{[^/]*}");
    private static final List<Class<?>> WRAPPERS = List.of(
            Iterable.class,
            Stream.class,
            Optional.class,
            HttpEntity.class,
            Callable.class,
            CompletionStage.class,
            DeferredResult.class);
    private static final Set<String> OPTIONAL_WRAPPERS =
            Set.of("org.springframework.data.web.PagedModel", "org.springframework.hateoas.EntityModel");

    static Stream<AppRoute> of(RequestMappingInfo info, HandlerMethod handler) {
        Set<RequestMethod> methods = info.getMethodsCondition().getMethods();
        boolean get = methods.isEmpty() || methods.contains(RequestMethod.GET);
        Class<?> shown = get ? shownBy(handler) : null;
        List<CrossOrigin> crossOrigin = Stream.of(
                        AnnotatedElementUtils.findMergedAnnotation(handler.getBeanType(), CrossOrigin.class),
                        handler.getMethodAnnotation(CrossOrigin.class))
                .filter(annotation -> get && annotation != null)
                .toList();
        return info.getPatternValues().stream().map(path -> new AppRoute(shape(path), shown, crossOrigin));
    }

    /** Makes paths comparable: {@code /users/{owner}/notes/} and {@code /users/{id}/notes} are the same place. */
    static String shape(String path) {
        return VARIABLE.matcher(FeedCatalog.normalize(path)).replaceAll("{}");
    }

    boolean isUnder(String parent) {
        String shape = shape(parent);
        return path.equals(shape) || path.startsWith(shape + "/");
    }

    private static @Nullable Class<?> shownBy(HandlerMethod handler) {
        ResolvableType type = ResolvableType.forMethodParameter(handler.getReturnType());
        boolean isBody = HttpEntity.class.isAssignableFrom(type.toClass())
                || handler.hasMethodAnnotation(ResponseBody.class)
                || AnnotatedElementUtils.hasAnnotation(handler.getBeanType(), ResponseBody.class);
        return isBody && !handler.hasMethodAnnotation(JsonView.class) ? unwrap(type, new HashSet<>()) : null;
    }

    /** {@code seen} ends types such as {@code JsonNode}, which is an {@code Iterable} of itself. */
    private static @Nullable Class<?> unwrap(ResolvableType type, Set<String> seen) {
        Class<?> raw = type.resolve();
        if (raw == null || !seen.add(type.toString())) {
            return raw;
        }
        if (type.isArray()) {
            return unwrap(type.getComponentType(), seen);
        }
        if (OPTIONAL_WRAPPERS.contains(raw.getName())) {
            return unwrap(type.getGeneric(), seen);
        }
        for (Class<?> wrapper : WRAPPERS) {
            if (wrapper.isAssignableFrom(raw)) {
                return unwrap(type.as(wrapper).getGeneric(), seen);
            }
        }
        return raw;
    }
}
