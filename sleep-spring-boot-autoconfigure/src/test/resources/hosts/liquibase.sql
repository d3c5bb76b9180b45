--liquibase formatted sql

--changeset app:1
create table dog (id bigint primary key, name varchar(255));
insert into dog values (1, 'Seed');
