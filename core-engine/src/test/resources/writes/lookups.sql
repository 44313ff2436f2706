insert into doc (id, body, tag) values (1, '<name>ann</name>', 7), (4, '<name>Bob</name>', 7), (2, '<other/>', null), (6, '<other/>', 8)
select /* plan: !Scatter */ id from doc where name = 'ANN'
select id from doc where tag = 7

-- The generated name is unique across shards, in its own collation.
insert /* error 1062 */ into doc (id, body) values (7, '<name>Ánn</name>')
insert /* error 1062 */ into doc (id, body) values (3, '<name>cy</name>'), (7, '<name>CY</name>')
update /* error 1062 */ doc set body = '<name>bob</name>' where id = 1
update ignore doc set body = '<name>bob</name>' where id = 1
insert ignore into doc (id, body) values (7, '<name>ann</name>'), (8, '<name>dee</name>')

update doc set body = '<name>ANN</name>' where id = 1
update doc set body = updatexml(body, '/name', '<name>eve</name>') where name = 'ann'
update doc set body = '<name>ann</name>' where id = 2
update doc set body = null where name = 'dee'
update doc set tag = tag + 1
update doc set id = id + 10 where name = 'bob'
select id from doc where name in ('ann', 'bob', 'dee', 'eve')

insert into doc (id, body, tag) values (30, '<name>eve</name>', 1) on duplicate key update tag = values(tag)
insert into doc (id, body) values (30, '<name>eve</name>') on duplicate key update id = values(id)
insert into doc (id, body) values (2, '<name>fay</name>') on duplicate key update body = values(body)
replace into doc (id, body, tag) values (2, '<name>bob</name>', 3)
insert into doc (id, body, tag) select id + 100, concat('<name>n', id, '</name>'), tag from doc
begin
delete from doc where name = 'eve'
insert into doc (id, body) values (4, '<name>eve</name>')
rollback
delete from doc where tag = 3
delete from doc order by id desc limit 1

-- Safe update mode also guards the writes that the engine does by key.
set sql_safe_updates = on
delete /* error 1175 */ from doc
delete /* error 1175 */ from doc where body like '%name%'
update /* error 1175 */ doc set id = id + 1000
update /* error 1175 */ doc set tag = 0 where id = 4 or body is null
update /* error 1175 */ doc set tag = 0 where id + 0 = 4
update doc set tag = 5 where id in (4, 6) and body is not null
update doc set tag = 6 where name = 'eve'
update doc set tag = 7 order by id limit 1
set sql_safe_updates = 0

-- IGNORE cuts a generated value short, and the row can still be moved afterwards.
insert ignore into doc (id, body) values (41, '<name>far too long</name>')
update ignore doc set id = id + 1, body = '<name>much too long</name>' where name = 'far too'
-- MySQL cuts it again, and warns, only if it keeps a binary log, as the shards do and the judge does not.
update /* MySQL may warn */ ignore doc set id = id + 1 order by id desc

-- TRUNCATE leaves entries behind, and they must not pass for duplicates.
insert into invoice values (1, 100, 0), (4, 101, 0)
truncate table invoice
insert into invoice values (4, 100, 0), (1, 101, 0), (1, 102, 0)
insert /* error 1062 */ into invoice values (4, 102, 0)

-- A payment is placed by its invoice's entry.
insert into payment values (100, 1), (101, 1), ('102', 1)
update payment set number = 100, n = 2 where number = 101
select /* plan: !Scatter */ * from payment where number = 100
delete from payment order by number desc limit 1
delete p, i from payment p join invoice i using (number)

-- A dump may fill a table before it creates the lookup table.
drop table invoice_number
set foreign_key_checks = 0
insert into invoice values (1, 200, 0)
create table invoice_number (number int primary key, account_id bigint unsigned not null)
set foreign_key_checks = 1
select * from invoice where number = 200
delete from invoice where number = 200
