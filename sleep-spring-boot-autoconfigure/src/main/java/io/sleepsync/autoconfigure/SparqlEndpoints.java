package io.sleepsync.autoconfigure;

import io.sleepsync.sparql.Endpoint;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.util.StringUtils;

/** Where the triple store is: by our properties, or else by the delta service's file that CONFIGFILE names. */
record SparqlEndpoints(Endpoint queries, Endpoint updates) {

    static SparqlEndpoints of(SleepSparqlProperties ours, Environment environment) {
        // The file is used whole or not at all, so that its credentials never go to another store.
        Properties file = StringUtils.hasText(ours.queryUrl()) ? new Properties() : configFile(environment);
        String queryUrl = first(ours.queryUrl(), file.getProperty("queryURL"));
        String user = first(ours.username(), file.getProperty("queryUser"));
        String password = first(ours.password(), file.getProperty("queryPwd"));
        Endpoint queries = new Endpoint("sleep.sparql.query-url (queryURL)", queryUrl, user, password);
        String updatePassword = first(ours.updatePassword(), file.getProperty("updatePwd"));
        Endpoint updates = new Endpoint(
                "sleep.sparql.update-url (updateURL)",
                first(ours.updateUrl(), file.getProperty("updateURL"), queryUrl),
                first(ours.updateUsername(), file.getProperty("updateUser"), updatePassword.isEmpty() ? "" : user),
                first(updatePassword, password));
        return new SparqlEndpoints(queries, updates.orAs(queries));
    }

    private static String first(@Nullable String... candidates) {
        for (String candidate : candidates) {
            if (StringUtils.hasText(candidate)) {
                return candidate.strip();
            }
        }
        return "";
    }

    /** The variable's name is so general that it may be meant for something else, so a bad file stops nothing. */
    private static Properties configFile(Environment environment) {
        Properties properties = new Properties();
        String path = environment.getProperty("CONFIGFILE");
        if (StringUtils.hasText(path)) {
            try (Reader reader = Files.newBufferedReader(Path.of(path.strip()))) {
                properties.load(reader);
            } catch (IOException | IllegalArgumentException e) {
                LogFactory.getLog(SparqlEndpoints.class)
                        .warn("CONFIGFILE cannot be read as UTF-8 properties, so /sparql is not served: " + e);
            }
        }
        return properties;
    }

    /** Matches if a query URL is given in either way. */
    static final class Given extends SpringBootCondition {

        @Override
        public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
            Environment environment = context.getEnvironment();
            return StringUtils.hasText(environment.getProperty("sleep.sparql.query-url"))
                            || StringUtils.hasText(configFile(environment).getProperty("queryURL"))
                    ? ConditionOutcome.match("a SPARQL endpoint is given")
                    : ConditionOutcome.noMatch("neither sleep.sparql.query-url nor CONFIGFILE gives a SPARQL endpoint");
        }
    }
}
