package io.sleepsync;

import java.util.List;

/**
 * One read of a feed.
 *
 * @param changes the changes, oldest first
 * @param lastSeq the cursor for the next read
 * @param pending about how many changes are left; 0 exactly at the end
 * @param behind whether committed writes are still on their way into the feed
 * @param <T> the type that the documents are bound to
 */
public record ChangePage<T>(List<Change<T>> changes, String lastSeq, long pending, boolean behind) {}
