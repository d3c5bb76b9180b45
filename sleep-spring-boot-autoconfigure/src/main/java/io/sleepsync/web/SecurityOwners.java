package io.sleepsync.web;

import io.sleepsync.follow.Owner;
import io.sleepsync.follow.Owner.Recheck;
import io.sleepsync.follow.PartitionPath;
import io.sleepsync.store.Feed;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import org.springframework.security.authentication.AccountStatusUserDetailsChecker;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolderStrategy;
import org.springframework.security.core.userdetails.UserDetails;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.web.access.WebInvocationPrivilegeEvaluator;

/** Puts a subscription's owner to the feed's rule and the app's URL rules again, without a request of theirs. */
final class SecurityOwners extends Owners {

    private static final Log LOG = LogFactory.getLog(SecurityOwners.class);

    private final ApplicationContext context;
    private final SecurityAccess access;

    SecurityOwners(ApplicationContext context) {
        this.context = context;
        this.access = new SecurityAccess(context);
    }

    @Override
    boolean maySend(String method, String path) {
        Authentication user = access.user();
        try {
            return context.getBeanProvider(WebInvocationPrivilegeEvaluator.class).stream()
                    .allMatch(rules -> rules.isAllowed("", path, method, user));
        } catch (RuntimeException e) {
            LOG.debug("The URL rules for " + path + " need a real request", e);
            return false;
        }
    }

    /** Chooses the strictest check that the owner passes now, on a thread that knows as little as a follower's. */
    @Override
    Supplier<Owner> describe(@Nullable String name, Feed feed, String partition, String changesPath) {
        Authentication user = access.user();
        List<String> authorities = List.copyOf(AuthorityUtils.authorityListToSet(user.getAuthorities()));
        List<Recheck> checks = user.getPrincipal() instanceof UserDetails
                ? List.of(Recheck.ACCOUNT, Recheck.AUTHORITIES)
                : List.of(Recheck.AUTHORITIES);
        return () -> checks.stream()
                .map(check -> new Owner(name, authorities, changesPath, check))
                .filter(owner -> mayRead(owner, feed, partition))
                .findFirst()
                .orElseGet(super.describe(name, feed, partition, changesPath));
    }

    @Override
    public boolean mayRead(Owner owner, Feed feed, String partition) {
        if (owner.recheck() == Recheck.NONE) {
            return true;
        }
        // The app's own beans, which a rule may call, look for the user there.
        SecurityContextHolderStrategy holder = access.holder();
        try {
            SecurityContext security = holder.createEmptyContext();
            security.setAuthentication(logIn(owner));
            holder.setContext(security);
            return access.allows(feed, PartitionPath.variables(feed, partition)) && maySend("GET", owner.changesPath());
        } catch (RuntimeException e) {
            LOG.debug("The account of a subscription's owner is gone, barred or out of reach", e);
            return false;
        } finally {
            holder.clearContext();
        }
    }

    private @Nullable Authentication logIn(Owner owner) {
        String name = owner.name();
        if (name == null) {
            return null;
        }
        if (owner.recheck() == Recheck.AUTHORITIES) {
            return UsernamePasswordAuthenticationToken.authenticated(
                    name, null, AuthorityUtils.createAuthorityList(owner.authorities()));
        }
        UserDetails account = context.getBean(UserDetailsService.class).loadUserByUsername(name);
        new AccountStatusUserDetailsChecker().check(account);
        return UsernamePasswordAuthenticationToken.authenticated(account, null, account.getAuthorities());
    }
}
