package io.sleepsync.jpa;

import io.sleepsync.DocumentMapper;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What defining a feed needs to know of the app around the entity. */
public interface HostApp {

    /** The path of the app's own routes for this entity, or else the first default. */
    String feedPath(String entityName, List<String> defaultPaths);

    /** Whether the app already shows the entity's whole JSON under this path. */
    boolean shows(String path, Class<?> entity);

    @Nullable
    DocumentMapper<Object> mapperFor(Class<?> entity);
}
