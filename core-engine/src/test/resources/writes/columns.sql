-- Every kind of value survives a move.
create table t (id int primary key, b bit(9), d double, e enum('1', 'x'), s set('p', 'q'), j json, y year, dt datetime(3), ts timestamp(6) null, tm time(2), u bigint unsigned, z int(5) zerofill, vb varbinary(8), sj varchar(4) character set sjis, w char(3) character set utf16, g geometry, hidden int invisible, twice int as (id * 2) virtual, check (id < 500))
insert into t (id, b, d, e, s, j, y, dt, ts, tm, u, z, vb, sj, w, g, hidden) values (1, 257, 0.1e0 + 0.2e0, '1', 'p,q', '{"k": "é\\\\"}', 0, '2020-01-02 03:04:05.678', '2021-02-03 04:05:06.789012', '-838:00:00.5', 18446744073709551615, 7, x'00ff275c', 'ソ', '😀', point(1, 2), 9)
update t set id = id + 1
update t set id = id + 1
update t set id = id + 1
update t set id = id + 1
update /* error 4025|3819 */ t set id = 500
select id, b + 0, d, e, s, j, y, dt, ts, tm, u, z, hex(vb), hex(sj), hex(w), st_astext(g), hidden, twice from t where id = 5
drop table t

-- Sharding keys that the server converts or computes.
create table t (id decimal(5,2) primary key)
insert into t values (1), ('2.5'), (3.456), (4e0), (1 / 3)
select * from t where id in (1.0, 2.50, 3.46, 4, 0.33)
drop table t
create table t (id char(4) character set latin1 collate latin1_bin primary key default 'def')
insert into t values ('é '), (12), (_latin1 x'e8'), ('abcd    '), (default)
select * from t where id in ('é', '12', 'è ', 'abcd', 'def')
insert /* error 1366 */ into t values ('я')
drop table t
create table t (id date primary key)
insert into t values ('2020-01-02'), ('2020-1-3'), (20200104), ('2020-01-05 00:00:00')
select * from t where id in ('2020-01-02', '2020-01-03', date '2020-01-04', '2020-01-05')
drop table t
create table t (n int primary key, id int as (n div 10) stored)
insert into t (n) values (1), (11), (21), (31), (41)
update t set n = n + 5 + 100
select * from t where id in (10, 12)
drop table t

-- A move counts as a change for ON UPDATE CURRENT_TIMESTAMP.
set timestamp = 1600000000
create table t (id int primary key, seen timestamp default current_timestamp on update current_timestamp)
insert into t (id) values (1), (2), (3), (4)
set timestamp = 1700000000
update t set id = id * 10 where id < 4
select * from t
set timestamp = default
drop table t

-- AUTO_INCREMENT with no sequence counts across the shards.
create table t (id int auto_increment primary key, v int) auto_increment = 5
insert into t (v) values (1), (2), (3)
select last_insert_id()
insert into t values (20, 4)
insert into t values (0, 5)
insert into t () values ()
select * from t
truncate table t
insert into t values (null, 1), (10, 2), (default, 3)
set sql_mode = 'NO_AUTO_VALUE_ON_ZERO'
insert into t values (0, 4)
set sql_mode = default
select * from t
drop table t

-- A move is a delete on the old shard, and must not cascade as one.
create table t (id int primary key)
create table child (id int, n int, primary key (id, n), foreign key (id) references t (id) on delete cascade)
insert into t values (1), (2), (3), (4)
insert into child values (1, 1), (2, 1), (3, 1), (4, 1)
insert /* error 1452 */ into child values (1, 2), (9, 1)
update /* error 1451 */ t set id = id + 10
delete from t order by id limit 2
select * from child
drop table child
drop table t

-- The vindex has ß as ss, and this collation has it as s.
create table loose (id varchar(8) collate utf8mb4_general_ci primary key)
insert into loose values ('Zoë'), ('Иван'), ('😀')
insert /* error 1062 */ into loose values ('ZOE')
insert /* error 1062 */ into loose values ('😁')
insert /* refused */ into loose values ('Straße')
select /* plan: EqualUnique */ * from loose where id = 'zoe'
select * from loose where id = 'ИВАН'
drop table loose

-- A value reaches its column with more than its text shows.
create table child (id int primary key, e enum('7', 'x'), f float, b bit(8), d date, s varchar(4) collate utf8mb4_bin)
create table t (id int primary key, n decimal(20,9), d double, s varchar(30))
insert into child values (1, '7', 0.1, 65, '2020-01-02', 'a'), (2, 'x', 1.2345678, 66, '2020-01-03', 'A'), (4, 'x', 3, 67, null, null)
insert into t select id, id / 3, id / 7, round(id / 3, 2) from child
insert /* refused */ into t select 9, 0, 0, id / 3 from child
insert into t select id + 10, e, f, e from child
insert into t select id + 20, d, b, d from child
insert into t select 30, avg(id), avg(id), sum(id) from child
insert into t select id + 40, id / 3, 0, '' from child union select 49, 1, 1, ''
insert into t values (50, (select avg(id) from child), (select f from child where id = 2), (select max(s) from child))
select * from t
update t join child c on t.id = c.id + 10 set t.n = c.id / 3, t.d = c.e + 1, t.s = c.s = 'a'
update t join child c on t.id = c.id + 20 set t.n = c.e, t.d = c.f, t.s = concat(c.e, c.d)
update t set n = n + (select avg(id) from child), d = (select max(f) from child) where id < 3
select * from t
drop table t
drop table child

-- An ENUM's invalid value is not its member ''.
create table t (id enum('a', 'b', ''), n int, e enum('x', 'y'), f enum('', 'z'), primary key (id, n))
insert ignore into t values (0, 1, 0, 0)
insert ignore into t values ('none', 2, 'none', 'none'), (1, 3, 1, 1), ('', 4, '', '')
update t set n = n + 10
update t set id = if(n = 11, 'b', id), n = n + 10
select id + 0, n, e + 0, f + 0 from t
insert into t (id, n, f) select id, n + 100, f from t where n > 22
delete from t order by n limit 1
select id + 0, n, e + 0, f + 0 from t
drop table t

-- One server works out what goes from row to row.
create table t (id int primary key, n bigint, r double, y year/*M! (2)*/)
insert into t (id, n) values (6, last_insert_id(3)), (4, last_insert_id(5)), (1, last_insert_id(7)), (2, 0)
select last_insert_id()
insert into t (id, n, y) values (1 + 2, last_insert_id(0), 1901)
select last_insert_id()
update t set n = last_insert_id(id * 2)
select last_insert_id()
update t set n = last_insert_id(last_insert_id() + n) order by id desc
select last_insert_id(), group_concat(n order by id) from t
insert into t (id) values (4), (1) on duplicate key update n = last_insert_id(n + 1), r = rand(3)
select last_insert_id(), group_concat(r order by id) from t
insert into t (id) select a.id * 1000 + b.id * 100 + c.id * 10 + d.id from t a, t b, t c, t d
update t set r = rand(7)
update t set n = floor(rand(8) * 1000), id = id + 10000 where id < 5 order by id desc
delete from t where rand(9) < 0.5 and id < 9999
select id, n, r, year(y) from t
drop table t

-- Ids go in the session's steps.
create table t (n int auto_increment primary key, id int)
set auto_increment_increment = 10, auto_increment_offset = 3
insert into t (id) values (1), (4), (6)
insert into t (id) values (2)
insert into t values (null, 4), (57, 1), (null, 6)
set auto_increment_increment = default, auto_increment_offset = default
select * from t
drop table t
