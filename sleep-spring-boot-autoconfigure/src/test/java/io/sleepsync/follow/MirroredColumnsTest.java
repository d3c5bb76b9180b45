package io.sleepsync.follow;

import static io.sleepsync.follow.Replicas.awaitRows;
import static io.sleepsync.follow.Replicas.copy;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.OnBothDatabases;
import io.sleepsync.testing.TestApp;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import java.time.DayOfWeek;

/** Columns that two attributes map, of which documents have the read-only one. */
class MirroredColumnsTest {

    @Entity(name = "Task")
    public static class Task {
        @Id
        public long id;

        @ManyToOne(fetch = FetchType.LAZY)
        @JoinColumn(name = "parent_id")
        @JsonIgnore
        public Task parent;

        @Column(name = "parent_id", insertable = false, updatable = false)
        public Integer parentId;

        @Column(name = "origin_id", updatable = false)
        @JsonIgnore
        public Long originId;

        @ManyToOne
        @JoinColumn(name = "origin_id", insertable = false, updatable = false)
        public Task origin;

        @ManyToOne
        @JoinColumn(name = "next_id")
        public Task next;

        @Column(name = "next_id", insertable = false, updatable = false)
        public Long nextId;
    }

    @Entity(name = "Workday")
    public static class Workday {
        @Id
        public String code;
    }

    @Entity(name = "Shift")
    public static class Shift {
        @Id
        public long id;

        @ManyToOne
        @JoinColumn(name = "weekday")
        @JsonIgnore
        public Workday workday;

        @Column(name = "weekday", insertable = false, updatable = false)
        @Enumerated(EnumType.STRING)
        public DayOfWeek weekday;

        @ManyToOne
        @JoinColumn(name = "backup_code")
        @JsonIgnore
        public Workday backup;

        @Column(name = "backup_code", insertable = false, updatable = false)
        private String backupCode;

        public String getBackupCode() {
            return backup == null ? backupCode : backup.code;
        }

        public void setBackupCode(String code) {
            backup = new Workday();
            backup.code = code;
        }
    }

    @OnBothDatabases
    void aColumnThatIsMappedTwiceIsWrittenFromWhicheverTheDocumentHas(Db db) {
        String rows = "select concat(id, ':p', parent_id, 'o', origin_id, 'n', next_id) from task";
        try (FakeFeed feed = new FakeFeed();
                TestApp app = copy(db, feed, Task.class)) {
            feed.atomically(() -> feed.put(1, "{'parentId':2}").put(2, "{'parentId':1,'origin':1,'nextId':1}"));
            awaitRows(app, rows, "1:p2on", "2:p1o1n1");
            feed.put(1, "{'next':2,'nextId':1}").put(2, "{'parentId':null,'origin':2}");
            awaitRows(app, rows, "1:pon2", "2:po2n");
            feed.put(3, "{'parentId':4}");
            awaitRows(app, "select doc_id from sleep_set_aside", "3");
            feed.put(4, "{}");
            awaitRows(app, rows + " where id = 3", "3:p4on");
        }
    }

    @OnBothDatabases
    void aMirrorMayBeAnEnumOrSetTheAssociationItself(Db db) {
        try (FakeFeed feed = new FakeFeed();
                TestApp app = copy(db, feed, Shift.class, Workday.class)) {
            app.jdbc().update("insert into workday (code) values ('MONDAY'), ('FRIDAY')");
            feed.put(1, "{'weekday':'MONDAY','backupCode':'FRIDAY'}");
            awaitRows(app, "select concat_ws(' ', weekday, backup_code) from shift", "MONDAY FRIDAY");
        }
    }
}
