-- Subscribers. Only those that registered over HTTP have details; the app's settings describe the others.
create table sleep_subscription (
    feed_id    integer not null,
    name       varchar not null,
    start_seq  varchar not null,
    start_log  varchar not null,
    expires_at bigint  not null,
    details    varchar,
    primary key (feed_id, name)
);

-- The message that each subscriber has been sent and has not confirmed, so that a retry repeats it exactly.
create table sleep_message (
    follower varchar primary key references sleep_follower (name) on delete cascade,
    id       varchar not null,
    from_seq varchar not null,
    from_log varchar not null,
    to_seq   varchar not null,
    to_log   varchar not null,
    changes  integer not null,
    body     varbinary not null
);
