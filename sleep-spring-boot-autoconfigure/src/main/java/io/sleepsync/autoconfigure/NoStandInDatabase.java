package io.sleepsync.autoconfigure;

import java.util.regex.Pattern;
import org.apache.commons.logging.LogFactory;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.ConfigurationCondition;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;

/**
 * We refuse to start on a database that we do not support. In a {@code @SpringBootTest}, though, one that lives in
 * memory only stands in for the real one, and the app's tests should pass as they did before.
 */
final class NoStandInDatabase implements ConfigurationCondition {

    private static final String SET_BY_SPRING_BOOT_TEST =
            "org.springframework.boot.test.context.SpringBootTestContextBootstrapper";
    private static final Pattern STAND_IN = Pattern.compile("(?i)\\s*jdbc:(hsqldb:mem|derby:memory):");

    @Override
    public ConfigurationPhase getConfigurationPhase() {
        return ConfigurationPhase.PARSE_CONFIGURATION;
    }

    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
        Environment settings = context.getEnvironment();
        if (!settings.containsProperty(SET_BY_SPRING_BOOT_TEST) || settings.containsProperty("sleep.enabled")) {
            return true;
        }
        String url;
        try {
            url = settings.getProperty("spring.datasource.url", "");
        } catch (IllegalArgumentException unresolvedPlaceholder) {
            // Harmless to an app that takes its connection from elsewhere, such as a test container.
            return true;
        }
        if (!STAND_IN.matcher(url).lookingAt()) {
            return true;
        }
        LogFactory.getLog(NoStandInDatabase.class)
                .warn("SLEEP is off, and there are no feeds: spring.datasource.url names an in-memory HSQLDB or Derby,"
                        + " but SLEEP runs on H2 and PostgreSQL. Set sleep.enabled=false to silence this.");
        return false;
    }
}
