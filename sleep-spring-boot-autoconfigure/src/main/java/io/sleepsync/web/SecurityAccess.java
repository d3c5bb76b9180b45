package io.sleepsync.web;

import io.sleepsync.store.Feed;
import io.sleepsync.store.SetupException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import org.springframework.http.HttpHeaders;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.authentication.AnonymousAuthenticationToken;
import org.springframework.security.authentication.AuthenticationTrustResolver;
import org.springframework.security.authentication.AuthenticationTrustResolverImpl;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextHolderStrategy;
import org.springframework.security.oauth2.core.OAuth2Token;
import org.springframework.security.web.context.HttpSessionSecurityContextRepository;
import org.springframework.security.web.csrf.CsrfFilter;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;

/** Access in an app that has Spring Security. */
final class SecurityAccess implements Access {

    private static final Log LOG = LogFactory.getLog(SecurityAccess.class);
    private static final AuthenticationTrustResolver TRUST = new AuthenticationTrustResolverImpl();
    private static final Authentication ANONYMOUS = new AnonymousAuthenticationToken(
            "sleep", "anonymousUser", AuthorityUtils.createAuthorityList("ROLE_ANONYMOUS"));
    private static final boolean HAS_OAUTH2 = ClassUtils.isPresent(
            "org.springframework.security.oauth2.core.OAuth2Token", SecurityAccess.class.getClassLoader());

    private final ApplicationContext context;
    private final AccessExpressions expressions;
    private final SecurityChains chains;
    private final SingletonSupplier<SecurityContextHolderStrategy> holder;

    SecurityAccess(ApplicationContext context) {
        this.context = context;
        this.expressions = new AccessExpressions(context);
        this.chains = new SecurityChains(context);
        this.holder = SingletonSupplier.of(() -> context.getBeanProvider(SecurityContextHolderStrategy.class)
                .getIfUnique(SecurityContextHolder::getContextHolderStrategy));
    }

    @Override
    public void validate(Feed feed) {
        if (!feed.access().isBlank()) {
            expressions.validate(feed);
        } else if (isSecured()) {
            throw new SetupException(
                    "The app has Spring Security, but the feed of " + feed.name() + " at " + feed.path()
                            + " does not say who may read it. Rules on the app's controllers do not cover it.",
                    "On " + feed.name() + ", write @Syncable(access = \"hasRole('ADMIN')\") with your own rule,"
                            + " or access = \"permitAll\" for open data.");
        }
    }

    @Override
    public boolean allows(Feed feed, Map<String, String> variables) {
        if (feed.access().isBlank()) {
            return !isSecured();
        }
        Authentication user = user();
        try {
            return expressions.allow(feed, variables, user);
        } catch (AccessDeniedException e) {
            return false;
        } catch (RuntimeException e) {
            // A rule such as principal.id == 7 always fails for anonymous callers.
            if (TRUST.isAuthenticated(user)) {
                LOG.warn("The access rule of " + feed.name() + " failed, so the caller is refused: " + e);
            }
            return false;
        }
    }

    @Override
    public boolean evadesRuleOnGet(HttpServletRequest request) {
        return !request.getMethod().equals("GET") && chains.refuseOnlyAsGet(request, user());
    }

    /** Answers by itself, since the app's advice would catch an exception, and its entry point may redirect. */
    @Override
    public HttpError refusal(HttpServletRequest request, HttpServletResponse response) {
        if (TRUST.isAuthenticated(user())) {
            return HttpError.forbidden("You may not read this feed.");
        }
        chains.challenges(request).forEach(challenge -> response.addHeader(HttpHeaders.WWW_AUTHENTICATE, challenge));
        return new HttpError(401, "unauthorized", "Log in to read this feed.");
    }

    @Override
    public @Nullable Login login(HttpServletRequest request) {
        Authentication user = user();
        if (!TRUST.isAuthenticated(user)) {
            return null;
        }
        Instant expiry = HAS_OAUTH2 && user.getCredentials() instanceof OAuth2Token token ? token.getExpiresAt() : null;
        HttpSession session = request.getSession(false);
        HttpSession loginSession = session != null && holdsLogin(session) ? session : null;
        return new Login(
                user.getName(),
                () -> (expiry == null || Instant.now().isBefore(expiry))
                        && (loginSession == null || holdsLogin(loginSession)));
    }

    @Override
    public void skipCsrf(HttpServletRequest request) {
        CsrfFilter.skipRequest(request);
    }

    private static boolean holdsLogin(HttpSession session) {
        try {
            return session.getAttribute(HttpSessionSecurityContextRepository.SPRING_SECURITY_CONTEXT_KEY) != null;
        } catch (IllegalStateException invalidated) {
            return false;
        }
    }

    private boolean isSecured() {
        return context.containsBean("springSecurityFilterChain");
    }

    SecurityContextHolderStrategy holder() {
        return holder.obtain();
    }

    Authentication user() {
        return Objects.requireNonNullElse(holder().getContext().getAuthentication(), ANONYMOUS);
    }
}
