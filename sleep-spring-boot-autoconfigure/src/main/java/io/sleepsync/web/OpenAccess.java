package io.sleepsync.web;

import io.sleepsync.store.Feed;
import io.sleepsync.store.SetupException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.security.Principal;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Without Spring Security a feed is as open as the app. */
final class OpenAccess implements Access {

    @Override
    public void validate(Feed feed) {
        if (!allows(feed, Map.of())) {
            throw new SetupException(
                    "The feed of " + feed.name() + " has access = \"" + feed.access()
                            + "\", which nothing enforces, since the app does not have Spring Security.",
                    "Add spring-boot-starter-security, or remove the rule to open the feed.");
        }
    }

    @Override
    public boolean allows(Feed feed, Map<String, String> variables) {
        return Set.of("", "permitAll", "permitAll()").contains(feed.access().strip());
    }

    @Override
    public boolean evadesRuleOnGet(HttpServletRequest request) {
        return false;
    }

    @Override
    public HttpError refusal(HttpServletRequest request, HttpServletResponse response) {
        return HttpError.forbidden("You may not read this feed.");
    }

    @Override
    public @Nullable Login login(HttpServletRequest request) {
        Principal user = request.getUserPrincipal();
        return user == null ? null : new Login(user.getName(), () -> true);
    }

    @Override
    public void skipCsrf(HttpServletRequest request) {}
}
