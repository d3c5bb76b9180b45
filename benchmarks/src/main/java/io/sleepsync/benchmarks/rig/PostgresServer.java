package io.sleepsync.benchmarks.rig;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;

/** A real PostgreSQL that makes every commit durable. */
public final class PostgresServer {

    private PostgresServer() {}

    public static EmbeddedPostgres start() throws IOException {
        EmbeddedPostgres server = EmbeddedPostgres.builder()
                .setPGStartupWait(Clock.PATIENCE)
                .setLocaleConfig("encoding", "UTF8")
                .setLocaleConfig("locale", "C")
                .setServerConfig("fsync", "on")
                .setServerConfig("synchronous_commit", "on")
                .setServerConfig("wal_level", "logical")
                .setServerConfig("shared_buffers", "512MB")
                .setServerConfig("max_wal_size", "8GB")
                .start();
        // The library switches both off by itself, so see that ours have won.
        try (Database database = Database.postgres(server.getPort(), "postgres")) {
            database.expectRows("pg_settings where name in ('fsync', 'synchronous_commit') and setting = 'on'", 2);
        }
        return server;
    }
}
