-- Replications, subscribers and @OnChange methods: how far each has come, and which instance runs it.
create table sleep_follower (
    name         text    primary key,
    route        text    not null,
    term         bigint  not null,
    lease_owner  text,
    lease_until  timestamp with time zone not null default current_timestamp,
    run_mode     text    not null default 'ACTIVE',
    seq          text    not null,
    log_id       text    not null,
    resyncing    boolean not null default false,
    waiting      bigint  not null default 0,
    failures     integer not null default 0,
    last_error   text,
    failed_seq   text,
    failed_items integer not null default 0
);

-- Documents that a replication's target refused, to be tried again.
create table sleep_set_aside (
    follower text    not null references sleep_follower (name) on delete cascade,
    doc_id   text    not null,
    seq      text    not null,
    deleted  boolean not null,
    body     bytea,
    reason   text    not null,
    attempts integer not null,
    retry_at bigint  not null,
    primary key (follower, doc_id)
);
create index sleep_set_aside_due on sleep_set_aside (follower, retry_at);

-- The ids that a source has listed since a resync began.
create table sleep_listed (
    follower text    not null references sleep_follower (name) on delete cascade,
    doc_id   text    not null,
    primary key (follower, doc_id)
);
