insert into dog (id, name) values (1, 'Seed');
