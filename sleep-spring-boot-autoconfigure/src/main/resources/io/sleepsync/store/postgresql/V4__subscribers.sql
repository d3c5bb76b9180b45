-- Subscribers. Only those that registered over HTTP have details; the app's settings describe the others.
create table sleep_subscription (
    feed_id    integer not null,
    name       text    not null,
    start_seq  text    not null,
    start_log  text    not null,
    expires_at bigint  not null,
    details    text,
    primary key (feed_id, name)
);

-- The message that each subscriber has been sent and has not confirmed, so that a retry repeats it exactly.
create table sleep_message (
    follower text    primary key references sleep_follower (name) on delete cascade,
    id       text    not null,
    from_seq text    not null,
    from_log text    not null,
    to_seq   text    not null,
    to_log   text    not null,
    changes  integer not null,
    body     bytea   not null
);
alter table sleep_message alter column body set storage external;
