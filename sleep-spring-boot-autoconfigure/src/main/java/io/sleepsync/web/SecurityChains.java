package io.sleepsync.web;

import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.springframework.context.ApplicationContext;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.authorization.AuthorizationResult;
import org.springframework.security.core.Authentication;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.access.intercept.AuthorizationFilter;
import org.springframework.util.function.SingletonSupplier;

/** What the app's security filter chains say about a request. */
final class SecurityChains {

    private static final Map<String, String> CHALLENGES =
            Map.of("BasicAuthenticationFilter", "Basic realm=\"Realm\"", "BearerTokenAuthenticationFilter", "Bearer");

    private final SingletonSupplier<List<SecurityFilterChain>> chains;

    SecurityChains(ApplicationContext context) {
        this.chains = SingletonSupplier.of(() -> context.getBeanProvider(SecurityFilterChain.class)
                .orderedStream()
                .toList());
    }

    /** The values of {@code WWW-Authenticate} that ask for the logins which the request's chain takes. */
    Stream<String> challenges(HttpServletRequest request) {
        return filters(request)
                .map(filter -> CHALLENGES.get(filter.getClass().getSimpleName()))
                .filter(Objects::nonNull);
    }

    /** Rules that would refuse the request as it is are not in force, as under {@code web.ignoring()}. */
    boolean refuseOnlyAsGet(HttpServletRequest request, Authentication user) {
        HttpServletRequest asGet = new HttpServletRequestWrapper(request) {
            @Override
            public String getMethod() {
                return "GET";
            }
        };
        return refuse(asGet, user) && !refuse(request, user);
    }

    private boolean refuse(HttpServletRequest request, Authentication user) {
        try {
            return filters(request)
                    .filter(AuthorizationFilter.class::isInstance)
                    .<AuthorizationResult>map(filter -> ((AuthorizationFilter) filter)
                            .getAuthorizationManager()
                            .authorize(() -> user, request))
                    .anyMatch(result -> result != null && !result.isGranted());
        } catch (AccessDeniedException e) {
            return true;
        }
    }

    private Stream<Filter> filters(HttpServletRequest request) {
        return chains.obtain().stream()
                .filter(chain -> chain.matches(request))
                .limit(1)
                .flatMap(chain -> chain.getFilters().stream());
    }
}
