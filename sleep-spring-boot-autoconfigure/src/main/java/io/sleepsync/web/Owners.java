package io.sleepsync.web;

import io.sleepsync.follow.Owner;
import io.sleepsync.store.Feed;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;

/** Tells who subscribes, and later whether they still may. This class is for apps without Spring Security. */
public class Owners implements Owner.Rights {

    Owners() {}

    public static Owners of(ApplicationContext context) {
        return Access.of(context) instanceof OpenAccess ? new Owners() : new SecurityOwners(context);
    }

    /** Whether the app's URL rules let the calling thread's user send such a request. */
    boolean maySend(String method, String path) {
        return true;
    }

    /** The calling thread's user, who may read the partition now. Ask for the result on a thread of ours. */
    Supplier<Owner> describe(@Nullable String name, Feed feed, String partition, String changesPath) {
        return () -> new Owner(name, List.of(), changesPath, Owner.Recheck.NONE);
    }

    @Override
    public boolean mayRead(Owner owner, Feed feed, String partition) {
        return true;
    }
}
