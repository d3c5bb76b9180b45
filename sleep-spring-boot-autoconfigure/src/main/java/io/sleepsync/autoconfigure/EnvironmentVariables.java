package io.sleepsync.autoconfigure;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.AbstractBindHandler;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** People write an underscore for a dash. Where a map is bound, Spring Boot takes it for a dot. */
final class EnvironmentVariables {

    private static final ConfigurationPropertyName FILE = ConfigurationPropertyName.of("sleep.subscribers.file");

    private EnvironmentVariables() {}

    static boolean isSource(ConfigurationPropertySource source) {
        return source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource;
    }

    /** SLEEP_SUBSCRIBERS_FILE sets sleep.subscribers-file, and must not fail as a subscriber named "file". */
    static BindHandler allowingSubscribersFile(BindHandler parent) {
        return new AbstractBindHandler(parent) {
            @Override
            public @Nullable Object onFailure(
                    ConfigurationPropertyName name, Bindable<?> target, BindContext context, Exception error)
                    throws Exception {
                boolean isFile = name.equals(FILE)
                        && StreamSupport.stream(context.getSources().spliterator(), false)
                                .anyMatch(source -> isSource(source) && source.getConfigurationProperty(FILE) != null);
                return isFile ? null : super.onFailure(name, target, context, error);
            }
        };
    }

    /** HEADERS_X_API_KEY arrives as x.api.key, and a variable has no other way to spell a dash. */
    static Map<String, String> withDashes(Map<String, String> headers) {
        Map<String, String> dashed = new LinkedHashMap<>();
        headers.forEach((name, value) -> dashed.put(name.replace('.', '-'), value));
        return dashed;
    }
}
