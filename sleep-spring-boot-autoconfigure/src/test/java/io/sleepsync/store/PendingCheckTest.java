package io.sleepsync.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.sleepsync.testing.Db;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Tables that an administrator made, or that came from a dump, and in which the app's role cannot store keys. */
class PendingCheckTest {

    @Test
    void startUpNamesTheWithheldFunctionAndAFixThatWorks() {
        Db.Instance database = Db.POSTGRES.create();
        JdbcTemplate admin = database.outside();
        Database.open(admin.getDataSource(), null, true);
        admin.execute("create role restored login; grant all on all tables in schema public to restored;"
                + " revoke execute on function pg_current_wal_insert_lsn() from public");
        DataSource app = new DriverManagerDataSource(database.url(), "restored", "");

        SetupException refusal = catchThrowableOfType(SetupException.class, () -> Database.open(app, null, false));

        assertThat(refusal).hasMessageContaining("permission denied for function pg_current_wal_insert_lsn");
        admin.execute(refusal.fix().substring(refusal.fix().indexOf("alter table")));
        Database.open(app, null, false);
        assertThat(admin.queryForList("select * from sleep_pending")).isEmpty();
    }
}
