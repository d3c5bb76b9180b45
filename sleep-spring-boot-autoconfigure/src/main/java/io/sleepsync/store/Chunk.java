package io.sleepsync.store;

import java.util.List;

/**
 * Rows read in one query. A chunk ends early at 2 to 4 MB of content, so only {@code exhausted} tells the end.
 *
 * @param exhausted whether it is certain that the span has no further row
 */
public record Chunk<T>(List<T> rows, boolean exhausted) {}
