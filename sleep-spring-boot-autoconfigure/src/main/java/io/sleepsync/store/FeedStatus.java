package io.sleepsync.store;

/**
 * A feed's state together with the work that is outstanding, all as of one moment.
 *
 * @param newestPending the id of its newest pending row; 0 if it has none
 * @param scansRequested counts the scan requests that rounds have taken
 * @param scansServed the count that the last finished pass saw before it started
 * @param tableRows how many rows a pass has met, at least
 */
public record FeedStatus(
        int feedId, FeedState state, long newestPending, long scansRequested, long scansServed, long tableRows) {}
