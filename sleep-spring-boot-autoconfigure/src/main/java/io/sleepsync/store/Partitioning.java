package io.sleepsync.store;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * How a feed is split. A partition's key is a JSON array of the tenant and the path variables' values. Values are
 * compared as exact text: were "007" to find partition 7, an access rule could approve one and be served the other.
 *
 * @param variables the path variables, in the order of the path
 * @param currentTenant asks the app for the calling thread's tenant; null if the entity has no tenant
 */
public record Partitioning(List<String> variables, @Nullable Supplier<@Nullable Object> currentTenant) {

    public static final Partitioning NONE = new Partitioning(List.of(), null);

    /** The key of the only partition of a feed that is not split. */
    public static final String WHOLE = "";

    public boolean isSplit() {
        return currentTenant != null || !variables.isEmpty();
    }

    /** The key for these path values and the calling thread's tenant; null if a tenant is needed and there is none. */
    public @Nullable String keyForCaller(List<String> pathValues) {
        if (currentTenant == null) {
            return key(pathValues);
        }
        Object tenant = currentTenant.get();
        if (tenant == null) {
            return null;
        }
        List<String> values = new ArrayList<>(pathValues);
        values.add(0, text(tenant));
        return key(values);
    }

    public static String text(Object value) {
        return value instanceof Enum<?> constant ? constant.name() : value.toString();
    }

    public static String key(List<String> values) {
        return values.isEmpty() ? WHOLE : JsonMapper.shared().writeValueAsString(values);
    }

    public static List<String> values(String key) {
        return key.isEmpty() ? List.of() : List.of(JsonMapper.shared().readValue(key, String[].class));
    }
}
