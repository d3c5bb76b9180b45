-- Where PouchDB and CouchDB replicas have got to. The caller and the name are digests.
create table sleep_checkpoint (
    feed_id    integer   not null,
    caller     varchar   not null,
    name       varchar   not null,
    written_at bigint    not null,
    body       varbinary not null,
    primary key (feed_id, caller, name)
);
