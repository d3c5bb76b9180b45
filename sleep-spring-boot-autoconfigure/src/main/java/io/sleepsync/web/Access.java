package io.sleepsync.web;

import io.sleepsync.store.Feed;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import org.springframework.util.ClassUtils;

/** Who may read a feed. It keeps Spring Security, which an app need not have, out of the other classes. */
interface Access {

    static Access of(ApplicationContext context) {
        return ClassUtils.isPresent("org.springframework.security.web.SecurityFilterChain", context.getClassLoader())
                ? new SecurityAccess(context)
                : new OpenAccess();
    }

    /** Throws a {@link SetupException} unless the feed's rule can be enforced. */
    void validate(Feed feed);

    /** Whether the feed's rule lets the calling thread's user read the partition with these path variables. */
    boolean allows(Feed feed, Map<String, String> variables);

    /** Whether the app's URL rules let this request in only because it is no GET, though it reads as much as one. */
    boolean evadesRuleOnGet(HttpServletRequest request);

    /** The 401 or 403 for a caller who is not allowed. It may add a challenge to the response. */
    HttpError refusal(HttpServletRequest request, HttpServletResponse response);

    /** The calling thread's user; null if nobody is logged in. */
    @Nullable
    Login login(HttpServletRequest request);

    /** Lets the request pass CSRF protection. */
    void skipCsrf(HttpServletRequest request);

    /**
     * A logged-in caller.
     *
     * @param lasts whether the token or session is still good; quick, and safe on any thread
     */
    record Login(String name, BooleanSupplier lasts) {}
}
