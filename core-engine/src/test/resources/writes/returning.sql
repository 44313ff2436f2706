-- MariaDB only. Django ends every INSERT there with RETURNING, and matches the rows to its objects by their order.
insert into account (id, name) values (4, 'four'), (1, 'one'), (6, 'six'), (2, 'two') returning account.id, balance, upper(name) as loud
insert into account (id) values (1 + 2), (7) returning *
insert /* error 1054 */ into account (id) values (8) returning nothing
insert /* error 1062 */ into account (id) values (8), (1) returning id
insert ignore into account (id) values (8), (1), (5), (4) returning id
insert ignore into account (id) values (8) returning id
insert into account (id, grp) values (4, 1), (9, 2), (1, 3), (4, 4) on duplicate key update grp = values(grp) + 10 returning id, grp, name
replace into account (id, grp) values (6, 1), (2, 2) returning id, grp, name
insert into heap select id, name from account where id < 5 order by id returning a
insert into heap select id, name from account where false returning a
insert into person (id, mail) values (1, 'a'), (4, 'b') returning id
insert into person (id, mail, code) values (6, 'A', 7), (2, 'c', 8) on duplicate key update code = values(code) returning id, code
insert ignore into post (id, person_id) values (1, 4), (2, 99), (4, 1) returning id
insert into doc (id, body) values (4, '<name>x</name>'), (1, '<name>y</name>') returning name
insert into rate values (2, 1), (1, 2) returning factor
insert into setting values (2, 1), (1, 2) returning v
insert /* refused */ into account (id) values (20) returning (select count(*) from heap)
