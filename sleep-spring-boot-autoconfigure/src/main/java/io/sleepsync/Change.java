package io.sleepsync;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The latest state of one row.
 *
 * @param seq the cursor to resume after this change; a number in our feeds, opaque in CouchDB's
 * @param id the row's id as text; a composite id is a JSON array of its attributes in alphabetical order
 * @param deleted whether the row is gone, or has left the partition
 * @param doc the document; null for a tombstone, and in a feed that carries only ids
 * @param partition the tenant, if any, and then the values of the path variables; empty when read over HTTP
 * @param <T> the type that the document is bound to
 */
public record Change<T>(
        String seq, String id, boolean deleted, @Nullable T doc, List<String> partition) {}
