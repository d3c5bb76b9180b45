package io.sleepsync;

/** What a controller method returns to answer its request from a feed; see {@link ChangeFeed#serve()}. */
public interface FeedResponse {}
