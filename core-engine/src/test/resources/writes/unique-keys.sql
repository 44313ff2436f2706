-- Ids 1, 2 and 3 lie on one shard, and 4 and 6 on another.
insert into person values (1, 'ann', 1, 1, 'alpha'), (4, 'bob', 1, 2, 'beta'), (2, null, 1, null, null), (6, null, 1, null, null)
insert /* error 1062 */ into person (id, mail) values (7, 'ÁNN')
insert /* error 1062 */ into person (id, mail) values (3, 'cy'), (7, 'CY')
insert /* error 1062 */ into person (id, code, team) values (7, 1, 1)
insert /* error 1062 */ into person (id, bio) values (7, 'Äther')
insert into person (id, bio) values (7, '%'), (3, '\\x'), (8, '_')
insert /* error 1062 */ into person (id, bio) values (11, '\\y')
insert ignore into person (id, mail) values (11, 'ann'), (9, 'bob'), (12, 'dee')
insert into person (id, mail, team) values (20, 'bob', 9), (21, 'ann', 8) on duplicate key update team = values(team)
insert /* error 1062 */ into person (id) values (1) on duplicate key update mail = 'bob'
replace into person (id, mail, bio) values (30, 'ann', 'b')
update /* error 1062 */ person set mail = 'ann' where id = 2
update /* error 1062 */ person set mail = 'ann' where id = 6
update ignore person set mail = 'eve' order by id
update person set code = id, team = 1
update /* error 1062 */ person set code = code + 1 order by id
update person set code = code + 1 order by id desc
begin
delete from person where id = 30
insert into person (id, mail) values (1, 'ann')
insert /* error 1062 */ into person (id, mail) values (4, 'ann')
commit
-- A primary key without the sharding column.
create table t (n bigint auto_increment primary key, id int, v int, twice int as (v * 2) virtual, unique key (twice))
insert into t (id, v) values (1, 1), (4, 2)
insert /* error 1062 */ into t (n, id) values (1, 4)
insert /* error 1062 */ into t (n, id, v) values (9, 4, 1)
replace into t (n, id, v) values (2, 1, 5)
update /* error 1062 */ t set n = 1 where n = 2
select * from t
drop table t
-- A prefix of the sharding column, and a table with no primary key.
create table t (id varbinary(8), v int, unique key (id(2)), unique key (v))
insert into t values ('aa1', 1), ('bb1', 2)
insert ignore into t values ('aa2', 3), ('aa3', 4), ('aa4', 5), ('cc', 1), ('dd', 1), ('ee', 2), ('ff', 2), ('gg', 9)
select * from t
drop table t
-- A new or changed key is checked against the rows of all shards, before any of them changes.
create table t (id int primary key, s varchar(8) collate utf8mb4_bin, n decimal(4,2), other int)
insert into t values (1, 'a', 1.21, 1), (4, 'A', 1.22, 1), (2, null, null, 2), (6, null, null, 3)
alter /* error 1062 */ table t add unique (other)
create /* error 1062 */ unique index by_other on judged.t (other)
alter /* error 1062 */ table t drop s, rename column other to more, add unique (more)
alter /* error 1062 */ table t add m int not null default 0 unique
alter /* error 1062 */ table t add twice int as (other * 2) virtual, add unique (twice)
alter /* error 1062 */ table t drop primary key, add primary key (other)
alter table t add unique (s), add unique (n), add m int unique
alter /* error 1062 */ table t modify s varchar(8) collate utf8mb4_general_ci
alter /* error 1062 */ table t convert to character set latin1
alter /* error 1062 */ table t modify n decimal(4,1)
alter /* error 1091 */ table t drop nothing
insert /* error 1062 */ into t (id, s) values (3, 'A')
select * from t
drop table t
-- A key on an expression, which only MySQL has, and one that no query may name.
create table t (id int primary key, s varchar(8) collate utf8mb4_bin, v int, unique key (v) /*!80000 invisible */ /*M!100600 ignored */ /*!80013 , unique key ((lower(s))) */)
insert into t values (1, 'a', 1), (2, 'b', 2)
insert /* error 1062 */ into t values (4, 'c', 1)
insert /* error 0|1062 */ into t values (4, 'A', 4)
insert ignore into t values (6, 'B', 6), (7, 'c', 7)
update /* error 0|1062 */ t set s = 'C' where id = 1
select * from t
drop table t
-- The shards run an upsert themselves where each row is new or meets its own primary key.
delete from person
insert into person (id, mail) values (1, 'a'), (4, 'b')
insert into person (id, mail) values (1, 'c'), (4, 'd'), (2, 'e') on duplicate key update mail = values(mail)
insert into person (id, mail) values (6, 'c'), (1, 'f') on duplicate key update mail = concat(values(mail), '2')
create table t (id int primary key, u int unique, v int)
insert into t values (1, 1, 0), (4, 4, 0)
insert into t values (1, 7, 1), (4, 8, 1), (2, 2, 1) on duplicate key update u = values(u)
insert /* error 1062 */ into t values (4, 7, 2), (1, 9, 2) on duplicate key update u = values(u)
insert into t values (6, 7, 3), (1, 9, 3) on duplicate key update u = values(u), v = v + 1
insert into t values (1, 0, 4), (3, 2, 4), (7, 2, 4) on duplicate key update v = v + 1
insert ignore into t values (1, 20, 5), (8, 21, 5), (11, 8, 5)
select * from t
drop table t
