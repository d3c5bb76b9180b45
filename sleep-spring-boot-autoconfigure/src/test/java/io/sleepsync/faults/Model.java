package io.sleepsync.faults;

import io.sleepsync.Syncable;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MappedSuperclass;
import org.hibernate.annotations.OnDelete;
import org.hibernate.annotations.OnDeleteAction;

/** The app's entities before and after the deploy. A row's stamp names the transaction that last wrote it. */
final class Model {

    /** Dogs up to this id are written again and again. */
    static final int BUSY_DOGS = 3000;

    static final int KENNELS = 100;

    static final String SCHEMA = """
            create table kennel (id bigint primary key);
            insert into kennel select generate_series(0, %d);
            create table dog (id bigint primary key, stamp bigint not null,
                kennel_id bigint references kennel on delete cascade);
            create index on dog (kennel_id);
            create table committed (stamp bigint primary key, kind text not null, row_count integer not null)
            """.formatted(KENNELS - 1);

    static final String UPGRADE = """
            alter table dog add column color text default 'brown';
            create table cat (id bigint primary key, stamp bigint not null)
            """;

    private Model() {}

    @Entity(name = "Kennel")
    public static class Kennel {
        @Id
        public Long id;
    }

    @MappedSuperclass
    public abstract static class AnyDog {
        @Id
        public Long id;

        public long stamp;

        @ManyToOne(fetch = FetchType.LAZY)
        @OnDelete(action = OnDeleteAction.CASCADE)
        public Kennel kennel;

        void write(long transaction) {
            stamp = transaction;
        }
    }

    @Entity(name = "Dog")
    @Syncable(document = OldDog.class)
    public static class OldDog extends AnyDog {}

    @Entity(name = "Dog")
    @Syncable(document = NewDog.class)
    public static class NewDog extends AnyDog {
        public String color;

        @Override
        void write(long transaction) {
            super.write(transaction);
            color = "shade " + transaction % 7;
        }
    }

    @Entity(name = "Cat")
    @Syncable(document = Cat.class)
    public static class Cat {
        @Id
        public Long id;

        public long stamp;
    }

    /** What the replica keeps. */
    @Entity(name = "Dog")
    public static class CopiedDog {
        @Id
        public Long id;

        public long stamp;

        @Column(name = "kennel_id")
        public Long kennel;

        public String color;
    }
}
