-- Which instance may update the triple store, and the update that it is sending. The record outlives a crash.
create table sleep_sparql_turn (
    feed_id     integer primary key,
    holder      text,
    next_holder text,
    held_until  timestamp with time zone not null,
    witness     text,
    effective   boolean,
    entry       bytea
);
alter table sleep_sparql_turn alter column entry set storage external;
