create table dog (id bigint primary key, name varchar(255));
