insert into dog values (2, 'Later');
