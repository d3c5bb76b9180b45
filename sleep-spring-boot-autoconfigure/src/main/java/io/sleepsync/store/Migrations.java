package io.sleepsync.store;

import java.io.IOException;
import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;
import java.util.Locale;
import java.util.Map;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.springframework.dao.DataAccessException;

/** Creates our tables with a private Flyway, which shares no bean, script, callback or history with the app's. */
final class Migrations {

    private static final int VERSION = 1;

    private Migrations() {}

    static void prepare(Database database, boolean migrate) {
        if (installedVersion(database) >= VERSION) {
            return;
        }
        String folder = "io/sleepsync/store/" + database.kind().name().toLowerCase(Locale.ROOT);
        String byHand = "run " + folder + "/V" + VERSION + "__sleep.sql from the sleep-spring-boot-autoconfigure jar in"
                + " schema " + database.schema() + ", and grant the app's role select, insert, update and delete on"
                + " the sleep_ tables";
        if (!migrate) {
            throw new SetupException(
                    "sleep.schema.migrate is false, but the sleep_ tables of version " + VERSION
                            + " are missing or cannot be read.",
                    "Have a database administrator " + byHand + ".");
        }
        try {
            Flyway.configure(new WithoutAppCallbacks())
                    .dataSource(database.dataSource())
                    .defaultSchema(database.schema())
                    .table("sleep_flyway_history")
                    .locations("classpath:" + folder)
                    .placeholderReplacement(false)
                    // The schema already has the app's tables, and the default baseline, 1, would skip our V1.
                    .baselineOnMigrate(true)
                    .baselineVersion("0")
                    .configuration(Map.of("flyway.postgresql.transactional.lock", "true"))
                    .load()
                    .migrate();
        } catch (FlywayException e) {
            throw new SetupException(
                    "The sleep_ tables could not be created: " + e.getMessage(),
                    "Let the app's role create tables; or " + byHand + ", and set sleep.schema.migrate=false.",
                    e);
        }
    }

    private static long installedVersion(Database database) {
        try {
            return database.read(sql -> sql.number("select max(version) from sleep_schema"));
        } catch (DataAccessException e) {
            // Class 42: the table is not there, or not ours to read. H2 has its own code for a missing schema.
            if (Sql.stateOf(e).startsWith("42") || Sql.stateOf(e).equals("90079")) {
                return 0;
            }
            throw e;
        }
    }

    /** Any Flyway runs the Java callbacks that it finds under db/callback. */
    private static final class WithoutAppCallbacks extends ClassLoader {

        WithoutAppCallbacks() {
            super(Migrations.class.getClassLoader());
        }

        @Override
        public Enumeration<URL> getResources(String name) throws IOException {
            return name.startsWith("db/callback") ? Collections.emptyEnumeration() : super.getResources(name);
        }
    }
}
