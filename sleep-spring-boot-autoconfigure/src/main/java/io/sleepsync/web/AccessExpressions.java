package io.sleepsync.web;

import io.sleepsync.store.Feed;
import io.sleepsync.store.SetupException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.aopalliance.intercept.MethodInvocation;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.ApplicationContext;
import org.springframework.core.ResolvableType;
import org.springframework.expression.EvaluationContext;
import org.springframework.expression.Expression;
import org.springframework.expression.ParseException;
import org.springframework.security.access.PermissionEvaluator;
import org.springframework.security.access.expression.method.DefaultMethodSecurityExpressionHandler;
import org.springframework.security.access.expression.method.MethodSecurityExpressionHandler;
import org.springframework.security.access.hierarchicalroles.RoleHierarchy;
import org.springframework.security.authorization.AuthorizationManagerFactory;
import org.springframework.security.authorization.AuthorizationResult;
import org.springframework.security.authorization.DefaultAuthorizationManagerFactory;
import org.springframework.security.config.core.GrantedAuthorityDefaults;
import org.springframework.security.core.Authentication;
import org.springframework.security.util.SimpleMethodInvocation;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;

/** Evaluates feeds' rules as the app's {@code @PreAuthorize} would, with its roles, permissions and beans. */
final class AccessExpressions {

    private static final Pattern LITERAL = Pattern.compile("'[^']*'|\"[^\"]*\"");
    private static final Pattern VARIABLE = Pattern.compile("#(?!root\\b|this\\b)(\\w+)");

    /** Expression handlers want a call to guard. This one has no arguments, and is never made. */
    private static final MethodInvocation NO_CALL =
            new SimpleMethodInvocation(new Object(), ClassUtils.getMethod(Object.class, "toString"));

    private final SingletonSupplier<MethodSecurityExpressionHandler> handler;
    private final Map<String, Expression> parsed = new ConcurrentHashMap<>();

    AccessExpressions(ApplicationContext context) {
        this.handler = SingletonSupplier.of(() ->
                context.getBeanProvider(MethodSecurityExpressionHandler.class).getIfUnique(() -> standard(context)));
    }

    void validate(Feed feed) {
        String problem = "The feed of " + feed.name() + " has access = \"" + feed.access() + "\", ";
        try {
            expression(feed);
        } catch (ParseException e) {
            throw new SetupException(
                    problem + "which does not parse: " + e.getSimpleMessage(),
                    "Write it as for @PreAuthorize, such as access = \"hasRole('ADMIN')\".",
                    e);
        }
        // An unknown variable would be null, and could let everybody in.
        Matcher variable = VARIABLE.matcher(LITERAL.matcher(feed.access()).replaceAll(""));
        while (variable.find()) {
            if (!feed.partitioning().variables().contains(variable.group(1))) {
                throw new SetupException(
                        problem + "but its path " + feed.path() + " has no variable {" + variable.group(1) + "}.",
                        "Use only the variables of the path in @Syncable(access = ...).");
            }
        }
    }

    boolean allow(Feed feed, Map<String, String> variables, Authentication user) {
        EvaluationContext evaluation = handler.obtain().createEvaluationContext(() -> user, NO_CALL);
        variables.forEach(evaluation::setVariable);
        Object result = expression(feed).getValue(evaluation);
        return result instanceof AuthorizationResult decision ? decision.isGranted() : Boolean.TRUE.equals(result);
    }

    private Expression expression(Feed feed) {
        return parsed.computeIfAbsent(feed.access(), handler.obtain().getExpressionParser()::parseExpression);
    }

    private static MethodSecurityExpressionHandler standard(ApplicationContext context) {
        DefaultAuthorizationManagerFactory<MethodInvocation> roles = new DefaultAuthorizationManagerFactory<>();
        context.getBeanProvider(RoleHierarchy.class).ifUnique(roles::setRoleHierarchy);
        context.getBeanProvider(GrantedAuthorityDefaults.class)
                .ifUnique(defaults -> roles.setRolePrefix(defaults.getRolePrefix()));
        ObjectProvider<AuthorizationManagerFactory<MethodInvocation>> ownRoles = context.getBeanProvider(
                ResolvableType.forClassWithGenerics(AuthorizationManagerFactory.class, MethodInvocation.class));

        DefaultMethodSecurityExpressionHandler standard = new DefaultMethodSecurityExpressionHandler();
        standard.setApplicationContext(context);
        standard.setAuthorizationManagerFactory(ownRoles.getIfUnique(() -> roles));
        context.getBeanProvider(PermissionEvaluator.class).ifUnique(standard::setPermissionEvaluator);
        return standard;
    }
}
