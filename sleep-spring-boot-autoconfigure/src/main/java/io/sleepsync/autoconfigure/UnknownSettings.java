package io.sleepsync.autoconfigure;

import io.sleepsync.store.SetupException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.StreamSupport;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.core.env.Environment;

/** Stops start-up at a misspelt setting, which would otherwise be ignored. */
record UnknownSettings(Environment environment) {

    void refuseIn(String prefix, Class<? extends Record> settings) {
        refuse(prefix, Bindable.of(settings), settings, BindHandler.DEFAULT);
    }

    /** For a prefix that is followed by names of the app's choice. */
    void refuseInEach(String prefix, Class<? extends Record> settings) {
        Set<String> asked = new HashSet<>();
        BindHandler noting = new BindHandler() {
            @Override
            public <T> Bindable<T> onStart(ConfigurationPropertyName name, Bindable<T> target, BindContext context) {
                asked.add(letters(name));
                return target;
            }
        };
        refuse(
                prefix,
                Bindable.mapOf(String.class, settings),
                settings,
                EnvironmentVariables.allowingSubscribersFile(noting));
        refuseVariables(ConfigurationPropertyName.of(prefix), asked);
    }

    /** Spring Boot's check leaves variables out, since it cannot match those that have an underscore for a dash. */
    private void refuseVariables(ConfigurationPropertyName prefix, Set<String> asked) {
        List<String> unused = StreamSupport.stream(
                        ConfigurationPropertySources.get(environment).spliterator(), false)
                .filter(EnvironmentVariables::isSource)
                .flatMap(source -> ((IterableConfigurationPropertySource) source).stream())
                .filter(name -> prefix.isAncestorOf(name) && !asked.contains(letters(name)))
                .map(name -> name.toString().toUpperCase(Locale.ROOT).replace('.', '_'))
                .sorted()
                .toList();
        if (!unused.isEmpty()) {
            throw new SetupException(
                    "These environment variables set nothing: " + unused + ".",
                    "Check their spelling. Leave out the dash of a name such as my-dogs, and of source-headers and"
                            + " target-headers, as in SLEEP_REPLICATIONS_MYDOGS_SOURCEHEADERS_AUTHORIZATION.");
        }
    }

    private static String letters(ConfigurationPropertyName name) {
        return name.toString().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
    }

    private void refuse(String prefix, Bindable<?> target, Class<? extends Record> settings, BindHandler handler) {
        try {
            Binder.get(environment)
                    .bind(prefix, target, new NoUnboundElementsBindHandler(handler, new UnboundElementsSourceFilter()));
        } catch (BindException e) {
            if (!(e.getCause() instanceof UnboundConfigurationPropertiesException unbound)) {
                throw e;
            }
            List<String> unknown = unbound.getUnboundProperties().stream()
                    .map(property -> property.getName().toString())
                    .toList();
            List<String> known = Arrays.stream(settings.getRecordComponents())
                    .map(setting -> DataObjectPropertyName.toDashedForm(setting.getName()))
                    .toList();
            // Not chained: Spring Boot's report would print the values, which may be credentials.
            throw new SetupException(
                    "There is no such setting: " + String.join(", ", unknown) + ".", "Use one of " + known + ".");
        }
    }
}
