package db.callback;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.flywaydb.core.api.callback.BaseCallback;
import org.flywaydb.core.api.callback.Context;
import org.flywaydb.core.api.callback.Event;

/** An app's callback, in the package where every Flyway looks for one. */
public class AppCallback extends BaseCallback {

    /** The history table of each Flyway that has called. */
    public static final List<String> CALLERS = new CopyOnWriteArrayList<>();

    @Override
    public void handle(Event event, Context context) {
        CALLERS.add(context.getConfiguration().getTable());
    }
}
