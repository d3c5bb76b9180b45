-- Which instance may update the triple store, and the update that it is sending. The record outlives a crash.
create table sleep_sparql_turn (
    feed_id     integer primary key,
    holder      varchar,
    next_holder varchar,
    held_until  timestamp with time zone not null,
    witness     varchar,
    effective   boolean,
    entry       varbinary
);
