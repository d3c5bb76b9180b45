package io.sleepsync.follow;

import io.sleepsync.store.Feed;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who made a subscription, as far as that can be stored.
 *
 * @param name null if nobody was logged in
 * @param changesPath the feed's {@code _changes} route as the app's URL rules see it
 */
public record Owner(@Nullable String name, List<String> authorities, String changesPath, Recheck recheck) {

    /** How the owner's right to the feed can be checked between its requests. */
    public enum Recheck {
        /** With its account as it is now. */
        ACCOUNT,
        /** With its name and the authorities that it had. */
        AUTHORITIES,
        /** Not at all: the rules need its token or its request. */
        NONE
    }

    /** Checks an owner's right on a follower's thread. */
    public interface Rights {
        boolean mayRead(Owner owner, Feed feed, String partition);
    }
}
