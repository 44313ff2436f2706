-- Under hash, ids 1, 2, 3 and 5 are on the first of two shards, and 4, 6, 7 and 8 on the second.
insert /* plan: Insert Sharded */ into account (id, name) values (1, 'one'), (4, 'four'), (2, 'two'), (6, 'six')
insert into account values (3, 1, 'three', 1.005, 0.1)
insert into account set id = 5, name = 'five'

-- A row goes where its stored value belongs, however that is written.
insert into account (id) values ('07'), (8.0), (8.6), ('10'), (1.1e1), (-1)
insert /* error 1366|0 */ into account (id) values (10 + 2), (length('thirteen.....')), (x'0e')
insert into account (grp, id) values (15, grp)
insert /* error 1062 */ into account (id) values ((select max(factor) from rate) is null)
insert into account (id, grp) values (16, (select count(*) from heap))
select id from account where id in (7, 8, 9, 10, 11, 12, 13, 14, 15, -1)

-- A failed statement leaves nothing, and its error is that of the first bad row.
insert /* error 1062 */ into account (id) values (20), (21), (22), (23), (4)
insert /* error 1062 */ into account (id, name) values (4, 'dup'), (3, 'far too long')
insert /* error 1406 */ into account (id, name) values (20, 'far too long'), (21, 'far too long'), (4, 'dup'), (1, 'dup')
insert /* error 1048 */ into account (id) values (20), (null)
insert /* error 1366 */ into account (id) values (20), ('x')
insert /* error 1264 */ into account (id) values (20), (99999999999)
insert /* error 1364 */ into account (name) values ('no id')
insert /* error 1054 */ into account (id, nope) values (20, 1), (4, 1)
insert /* error 1136 */ into account (id, name) values (20, 'a'), (21)
insert /* error 1146 */ into nowhere values (1)
begin
insert into account (id) values (30), (31)
insert /* error 1062 */ into account (id) values (32), (33), (34), (35), (4)
commit

insert ignore into account (id, name) values (1, 'again'), (4, 'again'), (40, 'far too long')
insert ignore into account (id) values (99999999999), (null), ('41x')
insert into account (id, balance) values (1, 5), (4, 6), (42, 7), (1, 1) on duplicate key update balance = balance + values(balance)
insert into account (id) values (1), (4) on duplicate key update id = id
insert into account (id, grp) values (1, 3), (4, 3) on duplicate key update id = values(id), account.grp = values(grp)
insert into account (id) values (1), (4) on duplicate key update id = id + 100
insert /* error 1062 */ into account (id) values (2) on duplicate key update id = 6
replace into account (id, name) values (2, 'new'), (6, 'new'), (43, 'new')

insert /* plan: Select */ into item select id, 1, 2, name from account where id < 20
insert into item (account_id, n, quantity) select account_id + 1, n + 1, quantity from item
insert into item select 1, 9, count(*), max(name) from account
insert into item select * from item where false
insert /* error 1136 */ into item select id from account
insert into item (account_id, n, quantity) select id, 1, 5 from account where id < 50 on duplicate key update quantity = quantity + values(quantity)
insert into item (account_id, n, quantity) select * from (select grp, 1 as n2, count(*) as c from account where grp > 0 group by grp) d on duplicate key update quantity = d.c
insert into heap select id, name from account union all select account_id, 'item' from item
replace into setting select id, grp from account
insert into rate select id, 2 from account where id < 9
insert ignore into rate values (2, 0), (1, 0)
insert /* error 1136 */ into heap values (null, 'null'), (), (default, 'x')
insert into heap values (null, 'null'), (default, 'x')

-- A FLOAT keeps all its digits on the way.
insert into account (id, ratio) values (50, 1.2345678)
insert into account (id, ratio) select id + 1, ratio from account where id = 50
select id, ratio + 0e0 from account where id in (50, 51)

-- Under xxhash these spellings have different shards, and are still one key.
insert into word values ('a', 1), ('b', 1), ('c', 1), ('d', 1)
insert /* error 1062 */ into word values ('A', 1)
insert /* error 1062 */ into word values ('B', 1)
insert /* error 1062|0 */ into word values ('c ', 1)
insert /* error 1062 */ into word values ('e', 1), ('E', 1), ('é', 1)
insert into word values ('A', 1), ('B', 1), ('C', 1), ('f', 1), ('F', 1) on duplicate key update hits = hits + 1
replace into word values ('D', 7), ('á', 7)
select * from word where w = 'A'

-- Outside strict mode a statement of several rows turns NULL into 0, even if a shard gets just one of them.
set sql_mode = ''
insert into item values (1, 20, null, ''), (4, 20, null, '')
set sql_mode = default
