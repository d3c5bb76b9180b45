package io.sleepsync.store;

import java.util.List;

/**
 * Rows read in one query. A chunk ends early once its content passes 2 MB, so only {@code exhausted} tells the end.
 *
 * @param exhausted whether it is certain that the span has no further row
 */
public record Chunk<T>(List<T> rows, boolean exhausted) {}
