-- Replications, subscribers and @OnChange methods: how far each has come, and which instance runs it.
create table sleep_follower (
    name         varchar primary key,
    route        varchar not null,
    term         bigint  not null,
    lease_owner  varchar,
    lease_until  timestamp with time zone not null default current_timestamp,
    run_mode     varchar not null default 'ACTIVE',
    seq          varchar not null,
    log_id       varchar not null,
    resyncing    boolean not null default false,
    waiting      bigint  not null default 0,
    failures     integer not null default 0,
    last_error   varchar,
    failed_seq   varchar,
    failed_items integer not null default 0
);

-- Documents that a replication's target refused, to be tried again.
create table sleep_set_aside (
    follower varchar not null references sleep_follower (name) on delete cascade,
    doc_id   varchar not null,
    seq      varchar not null,
    deleted  boolean not null,
    body     varbinary,
    reason   varchar not null,
    attempts integer not null,
    retry_at bigint  not null,
    primary key (follower, doc_id)
);
create index sleep_set_aside_due on sleep_set_aside (follower, retry_at);

-- The ids that a source has listed since a resync began.
create table sleep_listed (
    follower varchar not null references sleep_follower (name) on delete cascade,
    doc_id   varchar not null,
    primary key (follower, doc_id)
);
