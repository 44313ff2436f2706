-- Ids 1, 2 and 3 lie on one shard, and 4 and 6 on another.
insert into person (id, mail, code, team) values (1, 'ann', 1, 1), (4, 'bob', 4, 4), (2, 'cy', 2, 2), (6, null, null, null)
insert into post values (1, 4, 'ANN', 0), (4, 1, 'bob', 0), (2, null, null, 0), (6, 2, 'cy', 0)
insert /* error 1452 */ into post values (3, 9, null, 0)
insert /* error 1452 */ into post values (3, 1, null, 0), (7, 1, 'dee', 0), (1, 1, null, 0)
insert /* error 1062 */ into post values (3, 1, null, 0), (1, 1, null, 0), (7, 1, 'dee', 0)
insert ignore into post values (3, 9, null, 0), (3, 4, null, 1), (7, 1, 'dee', 0), (1, 1, null, 0)
replace /* error 1452 */ into post values (7, 9, null, 0), (7, 1, null, 0)
-- MySQL 9.6 wants the parent of a duplicate too, and spares the children of a value that a REPLACE keeps.
insert /* error 0|1452 */ into post values (3, 9, null, 5) on duplicate key update likes = values(likes)
insert /* error 1452 */ into post values (3, 9, null, 5) on duplicate key update person_id = values(person_id)
update /* error 1452 */ post set person_id = person_id + 1
update ignore post set person_id = person_id + 1 order by id
update /* plan: !DMLWithInput */ post set likes = likes + 1
insert into vote values (1, 6, 0), (4, 6, 0), (4, 4, 0)
delete /* error 1451 */ from person where id = 6
update /* error 1451 */ person set id = 7 where id = 6
replace /* error 0|1451 */ into person (id) values (6)
-- MySQL 9.6 keeps the cascade of a row that IGNORE passes over, and so leaves orphans itself.
update ignore person set id = id + 10 /*!90600 where id <> 4 */ order by id
-- A cascade changes the sharding key of the votes, and a post moves with its children in place.
update post set id = id + 3 order by id desc
-- MySQL 9.6 silently loses the update of a parent whose child has the new bytes already.
update person set mail = upper(mail) /*!90600 where id <> 11 */
-- MySQL 9.6 deletes the children of a row that IGNORE passes over.
delete ignore from person where id > 2 /*!90600 and id <> 4 */ order by id
delete from vote where voter = 4
replace into person (id, mail, code, team) values (4, 'bob', 4, 4)
-- A composite key, and a reference table as the parent.
insert into grade values (1, 0), (2, 0)
insert into badge values (1, 4, 4, 1), (4, 4, 4, 2), (2, 9, null, 2)
insert /* error 1452 */ into badge values (3, 4, 5, 1)
insert /* error 1452 */ into badge values (3, 4, 4, 3)
delete /* error 1451 */ from person where code = 4
update person set team = 5 where code = 4
update ignore grade set id = id + 10
delete from grade where id = 2
-- One server goes row by row through a table that refers to itself.
insert into tree values (1, null, 0), (4, 1, 0), (2, 4, 0), (6, 2, 0), (7, 7, 0), (8, null, 0)
insert /* error 1452 */ into tree values (3, 11, 0), (11, 1, 0)
update /* error 1451 */ tree set id = 9 where id = 1
update tree set id = 9 where id = 6
delete from tree where id in (1, 2, 7) order by id
insert into queue values (1, null, 0), (4, 1, 0), (6, 4, 0), (7, 7, 0)
delete /* error 1451 */ from queue where id < 7 order by id
delete /* error 1451 */ from queue where id = 7
delete from queue where id < 7 order by id desc
insert into tree (id, parent) values (10, null), (11, 10), (12, 11), (13, 12), (14, 13), (15, 14), (16, 15), (17, 16), (18, 17), (19, 18), (20, 19), (21, 20), (22, 21), (23, 22), (24, 23), (25, 24)
delete /* error 1296|3008 */ from tree where id = 10
delete from tree where id = 11
insert into person (id, mail) values (31, 'p'), (32, 'q'), (33, 'r')
insert into post values (31, 31, null, 0), (32, null, 'p', 0), (33, 32, 'q', 0), (34, 33, 'r', 0)
insert /* error 1062|1452 */ into post values (31, 99, null, 0)
insert ignore into post values (31, 99, null, 0), (32, 31, null, 0)
replace into person (id, mail) values (34, 'p')
replace into person (id, mail) values (32, 'q'), (33, 's'), (33, 'r')
replace into person (id, mail) values (34, 'P')
-- A dump brings children first.
set foreign_key_checks = 0
insert into post values (40, 41, null, 0)
insert into person (id) values (41)
delete from person where id = 41
set foreign_key_checks = 1
update post set likes = 1
delete from post where id = 40
-- A failed statement leaves its transaction's other work.
begin
insert into person (id) values (50)
insert into post values (50, 50, null, 0), (51, 50, null, 0), (52, 50, null, 0)
insert /* error 1452 */ into post values (53, 50, null, 0), (54, 51, null, 0)
commit
-- A cascade removes lookup entries, and leaves a timestamp alone.
create table t (id int primary key, doc_id int, person_id int, at datetime default '2001-01-01' on update current_timestamp, unique key (person_id), foreign key (doc_id) references doc (id) on update cascade, foreign key (person_id) references person (id) on delete set null)
insert into doc (id, body, tag) values (1, '<name>ann</name>', 50), (4, '<name>bob</name>', 50)
insert into t (id, doc_id, person_id) values (1, 4, 50), (4, 1, null), (2, 1, null), (3, 1, null)
update doc set id = id + 100
delete from person where id = 50
select * from t
drop /* error 1451|3730 */ table doc
truncate /* error 1701 */ table doc
drop table t
-- A new key is checked against the rows of all shards.
insert into person (id, mail) values (61, 'x'), (62, 'y'), (63, 'z'), (64, 'w')
create table t (id int primary key, person_id int, mail varchar(8), up int)
insert into t values (1, 61, 'X', 4), (2, 62, 'y', 6), (3, 63, null, 1), (4, 64, 'w', 2), (6, 65, 'z', null)
alter /* error 1452 */ table t add constraint owned foreign key (person_id) references person (id)
alter /* error 1452 */ table t add other int default 99, add foreign key (other) references judged.person (id)
alter /* error 1005|1824 */ table t add foreign key (person_id) references nobody (id)
delete from t where id = 6
alter /* error 1452 */ table t add foreign key (up) references t (id)
update t set up = null where id = 2
alter table t add constraint owned foreign key (person_id) references person (id), add foreign key (mail) references person (mail) on delete set null, add foreign key (up) references t (id)
select row_count()
show create table t
select constraint_name, referenced_table_name, delete_rule from information_schema.referential_constraints where constraint_schema = 'judged' and table_name = 't'
alter table t add n int, algorithm = copy
delete /* error 1451 */ from person where id = 61
alter table t drop foreign key owned
delete from person where id = 61
select * from t
drop table t
-- As a dump restores a child that comes before its parent.
set unique_checks = 0, foreign_key_checks = 0
create table child (id int primary key, code int unique, t_id int, foreign key (t_id) references t (id) on delete cascade)
set autocommit = 0
insert into child values (1, 1, 4), (2, 2, 4), (4, 4, 1), (6, 6, 1)
insert into child values (3, 3, 4), (7, 7, 1)
commit
set autocommit = 1
create table t (id int primary key)
insert into t values (1), (4)
set unique_checks = 1, foreign_key_checks = 1
delete from t where id = 4
select * from child
drop table child, t
