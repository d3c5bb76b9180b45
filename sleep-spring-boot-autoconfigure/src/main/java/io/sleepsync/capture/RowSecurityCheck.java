package io.sleepsync.capture;

import io.sleepsync.store.Database;
import io.sleepsync.store.SetupException;
import java.util.List;

/** Under a policy the publisher, which acts for no user, would take hidden rows for deleted ones. */
final class RowSecurityCheck {

    private RowSecurityCheck() {}

    static void run(Database database, List<TrackedTable> tables) {
        if (database.kind() != Database.Kind.POSTGRESQL) {
            return;
        }
        String[] names = tables.stream().map(TrackedTable::name).toArray(String[]::new);
        database.read(sql -> sql.first(
                        "select n from unnest(?::text[]) with ordinality t(name, n) where row_security_active(to_regclass(name))",
                        row -> tables.get(row.getInt(1) - 1),
                        (Object) names))
                .ifPresent(table -> {
                    throw new SetupException(
                            "The feed of " + table.feed().name() + " cannot follow the row-level security of table "
                                    + table.name() + ".",
                            "Keep tenants apart with a @TenantId attribute instead, or remove @Syncable.");
                });
    }
}
