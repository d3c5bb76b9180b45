package io.sleepsync.autoconfigure;

import io.sleepsync.store.SetupException;
import java.util.Arrays;
import java.util.List;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.core.env.Environment;

/** Stops start-up at a misspelt setting, which would otherwise be ignored. */
record UnknownSettings(Environment environment) {

    void refuseIn(String prefix, Class<? extends Record> settings) {
        refuse(prefix, Bindable.of(settings), settings);
    }

    /** For a prefix that is followed by names of the app's choice. */
    void refuseInEach(String prefix, Class<? extends Record> settings) {
        refuse(prefix, Bindable.mapOf(String.class, settings), settings);
    }

    private void refuse(String prefix, Bindable<?> target, Class<? extends Record> settings) {
        try {
            Binder.get(environment)
                    .bind(
                            prefix,
                            target,
                            new NoUnboundElementsBindHandler(BindHandler.DEFAULT, new UnboundElementsSourceFilter()));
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
