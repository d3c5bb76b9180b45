package io.sleepsync.follow;

import io.sleepsync.store.Cursor;
import java.util.List;

/**
 * One read of a {@link Source}.
 *
 * @param items oldest first
 * @param end where the next read starts; it may move although there are no items
 * @param pending about how many items are left; 0 exactly at the end
 * @param behind whether the source said that committed writes are still on their way into it
 */
record Batch<T>(List<T> items, Cursor end, long pending, boolean behind) {}
